"""`cmake --install`: whole, staged, moved and in components; and builds with parts left out."""

import os
import shutil
from pathlib import Path

import pytest
from harness import BUILD, SOURCE, STOCK_PROVIDERS, run, run_json
from installed import as_outsider, can_unshare, files_under, install, records_and_reports

SYSROOT = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "gharial/sysroot-arm64"
PROVIDER_FOLDERS = sorted(path.parent.name for path in SOURCE.glob("plugins/*/CMakeLists.txt"))


def test_a_staged_installation_records_and_reports_from_wherever_it_is_put(tmp_path):
    install("/opt/absent", env={**os.environ, "DESTDIR": str(tmp_path / "stage")}, umask=0)
    prefix = (tmp_path / "stage/opt/absent").rename(tmp_path / "moved")
    assert not files_under(tmp_path / "stage") and not Path("/opt/absent").exists()
    assert "ExecStart=/opt/absent/bin/gharial serve" in (prefix / "lib/systemd/system/gharial.service").read_text()
    assert sorted(records_and_reports(tmp_path, prefix)["providers"]) == STOCK_PROVIDERS
    assert not [path for path in prefix.rglob("*") if path.lstat().st_mode & 0o022 and not path.is_symlink()]


def test_nothing_installed_points_back_at_the_checkout(tmp_path):
    for path in install(tmp_path).rglob("*"):
        assert path.resolve().is_relative_to(tmp_path.resolve())
        if path.is_file() and not (data := path.read_bytes()).startswith(b"\x7fELF"):
            assert bytes(SOURCE) + b"/" not in data and bytes(BUILD) + b"/" not in data, path
        elif path.is_file():
            assert "PATH)" not in run("-d", path, program="readelf").stdout, path


def test_the_agent_runs_alone_and_each_component_adds_its_part(tmp_path):
    prefix = install(tmp_path / "prefix", "--component", "agent")
    gharial = prefix / "bin/gharial"
    assert run_json("doctor", program=gharial)["providers"] == {}

    install(prefix, "--component", "provider_system")
    assert {counter["provider"] for counter in run_json("list", program=gharial)} == {"system"}
    as_outsider("gharial record -- true", tmp_path, prefix)
    assert "not installed" in as_outsider("gharial report gharial.apc", tmp_path, prefix, status=1).stderr

    install(prefix, "--component", "tools")
    assert list(records_and_reports(tmp_path, prefix)["providers"]) == ["system"]


def test_gatord_is_installed_unless_another_program_has_the_name(tmp_path):
    for _ in range(2):
        install(tmp_path, "--component", "gatord")
        assert os.readlink(tmp_path / "bin/gatord") == "gharial"
    (tmp_path / "bin/gatord").unlink()
    (tmp_path / "bin/gatord").write_text("Arm's")
    said = run("--install", BUILD, "--prefix", tmp_path, program="cmake").stderr
    assert "another program" in " ".join(said.split())
    assert (tmp_path / "bin/gatord").read_text() == "Arm's"


def test_the_board_file_of_the_bring_up_page_is_taken(tmp_path):
    page = (SOURCE / "docs/bring-up.md").read_text()
    (tmp_path / "board.yaml").write_text(page.partition("```yaml\n")[2].partition("```")[0])
    assert run_json("doctor", "--board", tmp_path / "board.yaml")["providers"]["uncore"]["state"] == "disabled"


def configure_for_arm64(folder, wanted, *flags):
    if not shutil.which("aarch64-linux-gnu-g++") or not SYSROOT.exists():
        pytest.skip("needs the cross compiler and libraries that `./dev build arm64` fetches")
    switches = [f"-DGHARIAL_PROVIDER_{name.upper()}=OFF" for name in PROVIDER_FOLDERS if name not in wanted]
    offline("cmake", "-S", SOURCE, "-B", folder, "--preset", "arm64", "-DGHARIAL_TESTS=OFF", *switches, *flags)


def offline(*command):
    command = ("unshare", "--net", *command) if can_unshare() else command
    return run(*command[1:], program=command[0], timeout=3000)


def test_a_provider_that_is_switched_off_is_neither_built_nor_packaged(tmp_path):
    configure_for_arm64(tmp_path, ["hwmon"])
    targets = run("-C", tmp_path, "-t", "targets", "all", program="ninja").stdout
    packaged = (tmp_path / "packaging/components.cmake").read_text()
    for name in PROVIDER_FOLDERS:
        assert (f"providers/{name}.so" in targets) == (f"provider_{name})" in packaged) == (name == "hwmon")
    assert "gharial-tools:" not in targets


@pytest.mark.full
def test_the_agent_is_cross_built_and_packaged_offline(tmp_path):
    configure_for_arm64(tmp_path, ["hwmon"], "-DCMAKE_CXX_FLAGS_RELEASE=-O0", "-DGHARIAL_STATIC=OFF")
    offline("cmake", "--build", tmp_path)
    prefix = install(tmp_path / "prefix", "--strip", build=tmp_path)
    programs = {name for name in files_under(prefix) if (prefix / name).read_bytes().startswith(b"\x7fELF")}
    private = {f"lib/gharial/{name}" for name in ("gharial-isolate", "libgharial-sampler.so", "providers/hwmon.so")}
    assert programs - {"bin/gatord"} == {"bin/gharial", *private}
    assert all("AArch64" in run("-h", prefix / name, program="readelf").stdout for name in programs)

    offline("cpack", "--config", tmp_path / "CPackConfig.cmake", "-G", "DEB")
    (package,) = (tmp_path / "packages").glob("gharial-agent_*_arm64.deb")
    assert "libyaml-cpp" in run("--field", package, "Depends", program="dpkg-deb").stdout
