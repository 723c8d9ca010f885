"""Names for addresses. Each test builds its binaries, and places samples at addresses that binutils gives it."""

import os
import platform
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from capture_builder import KERNEL, KERNEL_CONTEXT, USER_CONTEXT, Capture, mmap2, sample, self_counts

LOAD_BIAS = 0x7F0000000000
PROGRAM = """
int puts(const char*);
static int hidden(int x) { return x + puts("x"); }
int first(int x) { return hidden(x); }
int main(void) { return first(1); }
"""


def output_of(*command):
    return subprocess.check_output([str(word) for word in command], text=True, env=os.environ | {"LC_ALL": "C"})


class Program:
    """A compiled file, mapped as the kernel would map it."""

    def __init__(self, path, *flags, source=PROGRAM, compiler="cc", language="c"):
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        command = [compiler, "-g", "-Wl,--build-id", *flags, "-x", language, "-", "-o", path]
        subprocess.run(command, input=source, text=True, check=True)
        listing = output_of("readelf", "-hlnsW", path)
        self.bias = 0 if re.search(r"Type: +EXEC", listing) else LOAD_BIAS
        self.mappings = []
        for segment in re.findall(r"LOAD +(\S+) (\S+) \S+ \S+ (\S+) R E", listing):
            offset, address, size = (int(field, 16) for field in segment)
            start, end = address & ~0xFFF, (address + size + 0xFFF) & ~0xFFF
            self.mappings.append({"start": self.bias + start, "size": end - start, "offset": offset & ~0xFFF})
        build_id = re.search(r"Build ID: (\w+)", listing)
        self.build_id = bytes.fromhex(build_id[1]) if build_id else None
        functions = re.findall(r"(\w+) +\d+ FUNC +\w+ +\w+ +\d+ (\S+)", listing)
        self.at = {name: self.bias + int(value, 16) for value, name in functions}

    def capture(self, *addresses, machine="unknown", **mapping):
        capture = Capture(machine=machine)
        mapping = {"path": self.path, "build_id": self.build_id} | mapping
        capture.perf(*(mmap2(**place, **mapping) for place in self.mappings))
        capture.perf(*(sample(self.at.get(address, address)) for address in addresses))
        return capture

    def split(self, debug_file):
        debug_file.parent.mkdir(parents=True, exist_ok=True)
        output_of("objcopy", "--only-keep-debug", self.path, debug_file)
        output_of("objcopy", "--strip-all", self.path)

    def id_path(self, root):
        return root / ".build-id" / self.build_id.hex()[:2] / f"{self.build_id.hex()[2:]}.debug"


@pytest.mark.parametrize(
    "flags",
    ["-fPIE -pie", "-no-pie", "-shared -fPIC", "-static", "-shared -fPIC -Wl,-Ttext=0x123450"],
)
def test_functions_in_each_kind_of_file(tmp_path, flags):
    program = Program(tmp_path / "program", *flags.split())
    figures = program.capture("hidden", "hidden", "first").figures(tmp_path)
    assert figures["functions"] == [
        {"name": "hidden", "binary": str(program.path), "self": 2, "total": 2},
        {"name": "first", "binary": str(program.path), "self": 1, "total": 1},
    ]
    assert figures["warnings"] == []


def test_return_addresses_belong_to_the_caller_and_recursion_counts_once(tmp_path):
    program = Program(tmp_path / "program", "-O0")
    hidden, first, main = (program.at[name] for name in ("hidden", "first", "main"))
    assert hidden < first < main
    capture = program.capture()
    capture.kallsyms("ffff0000 T entry\nffff0100 T sys_read\nffff0200 T other\n")
    # A call that ends `first` returns to the first byte of `main`, but an interrupted address is exact.
    chain = [KERNEL_CONTEXT, 0xFFFF0100, 0xFFFF0100, USER_CONTEXT, hidden, hidden + 2, hidden + 2, main]
    capture.perf(sample(0xFFFF0100, chain, mode=KERNEL))
    functions = {f["name"]: (f["self"], f["total"]) for f in capture.figures(tmp_path)["functions"]}
    assert functions == {"sys_read": (1, 1), "entry": (0, 1), "hidden": (0, 1), "first": (0, 1)}


def test_a_stripped_library_keeps_its_exports_and_groups_the_rest(tmp_path):
    library = Program(tmp_path / "libx.so", "-shared", "-fPIC")
    output_of("strip", library.path)
    capture = library.capture("first", "hidden", library.at["hidden"] + 1)
    assert self_counts(capture.figures(tmp_path)) == {"first": 1, "[libx.so]": 2}


def test_cpp_and_rust_names(tmp_path):
    source = """
    namespace shapes { template <class T> struct Box { T area(T x, char) { return x; } }; }
    void older() asm("_ZN5crate6module5older17h0123456789abcdefE");
    void newer() asm("_RNvNtCs1234_5crate6module5newer");
    void older() {}
    void newer() {}
    int main() { return shapes::Box<int>().area(0, 0); }
    """
    program = Program(tmp_path / "program", source=source, compiler="c++", language="c++")
    capture = program.capture(*(name for name in program.at if name.startswith(("_Z", "_R"))))
    names = {"shapes::Box<int>::area", "crate::module::older", "crate::module::newer"}
    assert set(self_counts(capture.figures(tmp_path))) == names


@pytest.mark.parametrize("flags", ["-Wl,-z,lazy", "-Wl,-z,now", "-no-pie", "-fcf-protection -Wl,-z,ibtplt"])
def test_plt_entries(tmp_path, flags):
    if "ibt" in flags and platform.machine() != "x86_64":
        pytest.skip("an x86-64 layout")
    program = Program(tmp_path / "program", *flags.split())
    stubs = re.findall(r"^(\w+) <(\w+@plt)>:", output_of("objdump", "-d", program.path), re.MULTILINE)
    capture = program.capture(*(program.bias + int(address, 16) + 4 for address, _ in stubs))
    assert "puts@plt" in dict(stubs).values()
    assert self_counts(capture.figures(tmp_path)) == {name: 1 for _, name in stubs}


@pytest.mark.skipif(not (shutil.which("clang") and shutil.which("ld.lld")), reason="needs clang and lld")
@pytest.mark.parametrize("target, machine", [("aarch64-linux-gnu", "aarch64"), ("thumbv7a-linux-gnueabihf", "armv7l")])
def test_arm_files_in_a_sysroot(tmp_path, target, machine):
    flags = [f"--target={target}", "-fuse-ld=lld", "-shared", "-fPIC", "-nostdlib"]
    flags += ["-mthumb"] if machine == "armv7l" else []
    library = Program(tmp_path / "root/lib/libx.so", *flags, compiler="clang")
    plt = re.search(r"\.plt +PROGBITS +(\w+)", output_of("readelf", "-SW", library.path))
    first_stub = library.bias + int(plt[1], 16) + 32
    capture = library.capture(
        library.at["first"] & ~1, first_stub, first_stub + 16, path="/lib/libx.so", machine=machine
    )
    names = self_counts(capture.figures(tmp_path, "--sysroot", tmp_path / "root"))
    assert names == {"first": 1, "puts@plt": 1, "first@plt": 1}


@pytest.mark.parametrize("keep_binary", [True, False])
def test_debug_file_by_build_id(tmp_path, keep_binary):
    program = Program(tmp_path / "program")
    program.split(program.id_path(tmp_path / "debug"))
    if not keep_binary:
        program.path.unlink()
    assert self_counts(program.capture("hidden").figures(tmp_path)) == {"[program]": 1}
    figures = program.capture("hidden").figures(tmp_path, "--debug-dir", tmp_path, "--debug-dir", tmp_path / "debug")
    assert (self_counts(figures), figures["warnings"]) == ({"hidden": 1}, [])


@pytest.mark.parametrize("build_id", ["sha1", "none"])
@pytest.mark.parametrize("place", ["bin", "bin/.debug", "debug"])
def test_debug_file_by_link_is_checked(tmp_path, place, build_id):
    program = Program(tmp_path / "bin/program", f"-Wl,--build-id={build_id}")
    debug_file = tmp_path / place / "symbols.dbg"
    program.split(debug_file)
    output_of("objcopy", f"--add-gnu-debuglink={debug_file}", program.path)
    (tmp_path / "debug").mkdir(exist_ok=True)
    arguments = ("--debug-dir", tmp_path / "debug")
    assert self_counts(program.capture("hidden").figures(tmp_path, *arguments)) == {"hidden": 1}

    Program(tmp_path / "other", f"-Wl,--build-id={build_id}", source=PROGRAM.replace("+", "-")).split(debug_file)
    assert self_counts(program.capture("hidden").figures(tmp_path, *arguments)) == {"[program]": 1}


@pytest.mark.parametrize("id_in", ["map record", "own stream"])
def test_a_rebuilt_file_is_refused_and_the_right_one_found(tmp_path, id_in):
    program = Program(tmp_path / "program")
    (tmp_path / "kept").mkdir()
    shutil.move(program.path, tmp_path / "kept")
    Program(program.path, source=PROGRAM.replace("hidden", "impostor").replace("+", "-"))

    def figures(*arguments):
        capture = program.capture("hidden", build_id=program.build_id if id_in == "map record" else None)
        if id_in == "own stream":
            capture.own("build_id", str(program.path), 2, b"another inode")
            capture.own("build_id", str(program.path), 1, program.build_id)
        return capture.figures(tmp_path, *arguments)

    refused = figures()
    assert self_counts(refused) == {"[program]": 1}
    (warning,) = refused["warnings"]
    assert str(program.path) in warning and program.build_id.hex() in warning
    found = figures("--debug-dir", tmp_path / "kept")
    assert (self_counts(found), found["warnings"]) == ({"hidden": 1}, [])


def test_without_a_build_id_only_a_plausible_file_is_used(tmp_path):
    program = Program(tmp_path / "program")
    unchecked = program.capture("hidden", build_id=None).figures(tmp_path)
    assert self_counts(unchecked) == {"hidden": 1} and "no build id" in unchecked["warnings"][0]
    foreign = program.capture("hidden", build_id=None, machine="riscv64").figures(tmp_path)
    assert self_counts(foreign) == {"[program]": 1} and "another architecture" in foreign["warnings"][0]
    deleted = f"{program.path} (deleted)"
    assert "hidden" not in self_counts(program.capture("hidden", path=deleted, build_id=None).figures(tmp_path))
    assert "hidden" in self_counts(program.capture("hidden", path=deleted).figures(tmp_path))


@pytest.mark.parametrize("kind", ["fifo", "directory", "text", "cut", "device"])
def test_a_path_that_is_not_a_binary_costs_only_its_names(tmp_path, kind):
    program = Program(tmp_path / "program")
    image = program.path.read_bytes()
    program.path.unlink()
    {
        "fifo": os.mkfifo,
        "directory": Path.mkdir,
        "text": lambda path: path.write_text("#!/bin/sh\n" * 50),
        "cut": lambda path: path.write_bytes(image[:200]),
        "device": lambda path: path.symlink_to("/dev/zero"),
    }[kind](program.path)
    figures = program.capture("hidden").figures(tmp_path)
    assert self_counts(figures) == {"[program]": 1} and "no symbols for" in figures["warnings"][0]


def test_kernel_and_module_symbols_come_from_the_capture(tmp_path):
    capture = Capture()
    capture.kallsyms("ffffffffc0001000 t ext4_read\t[ext4]\nffffffffc0100000 t nvme_irq\t[nvme]\n")
    addresses = [0xFFFFFFFF81000010, 0xFFFFFFFFC0001010, 0xFFFFFFFF81000110, 0xFFFFFFFFC0080000, 0xFFFFFFFF80000000]
    capture.perf(*(sample(address, mode=KERNEL) for address in addresses))
    capture.kallsyms("0000000000000000 A per_cpu\nffffffff81000000 T board_idle\nffffffff81000100 D data\n")
    functions = {(f["name"], f["binary"]): f["self"] for f in capture.figures(tmp_path)["functions"]}
    assert functions == {("board_idle", "[kernel]"): 1, ("ext4_read", "[ext4]"): 1, ("[kernel]", "[kernel]"): 3}


@pytest.mark.parametrize("lines, warning", [("", "holds none"), ("0000 T a\n0000 T b\n", "hidden")])
def test_this_machines_kernel_symbols_are_never_used(tmp_path, lines, warning):
    with open("/proc/kallsyms") as symbols:
        address = next(int(line.split()[0], 16) for line in symbols if " T " in line)
    capture = Capture()
    capture.kallsyms(lines)
    capture.perf(sample(address, mode=KERNEL))
    figures = capture.figures(tmp_path)
    assert self_counts(figures) == {"[kernel]": 1} and warning in figures["warnings"][0]


def running_kernel_id():
    notes = Path("/sys/kernel/notes")
    found = notes.exists() and re.search(struct.pack("<3I", 4, 20, 3) + b"GNU\0(.{20})", notes.read_bytes(), re.DOTALL)
    if not found:
        pytest.skip("this kernel does not show its build id")
    return found[1]


def test_the_vdso_is_named_only_for_the_same_kernel(tmp_path):
    kernel_id = running_kernel_id()
    start, end = (int(x, 16) for x in re.search(r"(\w+)-(\w+) .*\[vdso]", Path("/proc/self/maps").read_text()).groups())
    with open("/proc/self/mem", "rb") as memory:
        memory.seek(start)
        (tmp_path / "vdso").write_bytes(memory.read(end - start))
    offset = int(re.search(r"(\w+) +\d+ FUNC .*clock_getres", output_of("readelf", "-sW", tmp_path / "vdso"))[1], 16)

    def name_with(recorded_id):
        capture = Capture()
        capture.attrs(14, bytes([20]) + recorded_id)
        capture.perf(mmap2("[vdso]", start, end - start), sample(start + offset))
        return capture.figures(tmp_path)["functions"][0]["name"]

    assert "clock_getres" in name_with(kernel_id)
    assert name_with(bytes(20)) == "[vdso]"
