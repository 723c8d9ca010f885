"""Boots an Arm kernel once, runs named shell steps with the cross-built agent, and brings back what each did."""

import json
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import harness
import pytest

HERE = Path(__file__).resolve().parent
ARCHITECTURES = ["arm64", pytest.param("armhf", marks=pytest.mark.full)]
# Where no lib/gharial is within its reach.
STATIC_GHARIAL = "/payload/alone/bin/gharial"
LIBRARIES_OF_THE_GUEST = re.compile(r"(ld-linux.*|libc|libm|libgcc_s|libstdc\+\+)\.so")


@dataclass
class Step:
    """What one step did. `folder` was its working directory."""

    name: str
    status: int
    stdout: str
    stderr: str
    folder: Path
    sysroot: Path

    def succeeded(self):
        assert self.status == 0, f"step {self.name} exited {self.status}\n{self.stderr}"
        return self

    def json(self):
        return json.loads(self.succeeded().stdout)

    def report(self, *arguments, capture="gharial.apc"):
        """`gharial report --json` on this machine, with the guest's binaries."""
        return harness.report(self.succeeded().folder / capture, "--sysroot", self.sysroot, *arguments)


def as_nobody(script):
    """A line for a step, which runs the script without root."""
    return f"su nobody -c {shlex.quote(script)}"


def build_of(arch):
    build = harness.SOURCE / f"build-{arch}"
    assert (build / "bin/gharial").exists(), f"run `./dev build {arch}` first"
    return build


def stock_providers(arch):
    return sorted(path.stem for path in (build_of(arch) / "lib/gharial/providers").glob("*.so"))


def boot(
    folder,
    steps,
    *,
    arch="arm64",
    cpu=None,
    kernel=None,
    memory_mib=None,
    big_little=False,
    uncore=False,
    icount=False,
    forward=None,
    files=None,
    step_seconds=300,
):
    """Runs {name: script} in order, as root under `sh -e`, in a new empty `folder`. Returns {name: Step}.

    `gharial` and tests/programs are on the PATH. `files` adds {path under /payload: text, or Path to copy}. A step
    that fails does not stop the others, and what it changes in the kernel stays for them.
    """
    assert all(re.fullmatch(r"[\w-]+", name) for name in steps), "a step's name is also a file's"
    payload, out, sysroot = folder / "payload", folder / "out", folder / "sysroot"
    scripts = {f"steps/{name}": script for name, script in steps.items()}
    _place(payload, _built_files(build_of(arch)) | {"run_steps.sh": HERE / "run_steps.sh"} | scripts | (files or {}))

    command = [HERE / "arm-run", "--arch", arch, "--out", out, "--sysroot", sysroot]
    command += ["--timeout", 300 + 3 * step_seconds]
    for flag, value in {"--cpu": cpu, "--kernel": kernel, "--memory": memory_mib, "--forward": forward}.items():
        command += [flag, value] if value else []
    command += [flag for flag, on in {"--big-little": big_little, "--uncore": uncore, "--icount": icount}.items() if on]
    command += [payload, "sh", "run_steps.sh", step_seconds, *steps]
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, f"the rig exited {result.returncode}\n{result.stdout}{result.stderr}"

    def read(name, what):
        return (out / f"{name}.{what}").read_text(errors="replace")

    return {
        name: Step(name, int(read(name, "status")), read(name, "stdout"), read(name, "stderr"), out / name, sysroot)
        for name in steps
    }


def _built_files(build):
    files = {"bin/gharial": build / "bin/gharial", "lib/gharial": build / "lib/gharial"}
    files |= {"programs": build / "tests/programs", "alone/bin/gharial": build / "bin/gharial-static"}
    if (build / "share").exists():
        files["share"] = build / "share"
    binaries = [build / "bin/gharial", build / "lib/gharial/gharial-isolate", *build.glob("lib/gharial/*/*.so")]
    return files | {f"lib/{name}": path for name, path in _needed_libraries(build, binaries).items()}


def _needed_libraries(build, binaries):
    sysroot = Path(re.search(r"^GHARIAL_SYSROOT:PATH=(.*)", (build / "CMakeCache.txt").read_text(), re.M)[1])
    found = {}
    while binaries:
        listing = subprocess.check_output(["readelf", "--dynamic", binaries.pop()], text=True)
        for name in re.findall(r"\(NEEDED\).*\[(.*)\]", listing):
            if name not in found and not LIBRARIES_OF_THE_GUEST.match(name):
                paths = [*sysroot.glob(f"lib/*/{name}"), *sysroot.glob(f"usr/lib/*/{name}")]
                assert paths, f"{name} is not in {sysroot}"
                found[name] = paths[0]
                binaries.append(paths[0])
    return found


def _place(root, files):
    for name, source in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(source, str):
            path.write_text(source)
        elif source.is_dir():
            shutil.copytree(source, path, ignore=shutil.ignore_patterns("CMakeFiles", "*.cmake"), dirs_exist_ok=True)
        else:
            shutil.copy(source, path)
    # Whatever this user's umask: the agent refuses providers that a group could replace.
    subprocess.run(["chmod", "-R", "go-w", root], check=True)
