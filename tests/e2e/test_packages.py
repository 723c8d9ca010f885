"""CPack's packages, unpacked into a temporary root."""

import re
import shutil

import pytest
from harness import BUILD, STOCK_PROVIDERS, run
from installed import as_outsider, assert_shows_the_ramp, files_under, install, records_and_reports


def make_packages(folder, kind, *components):
    chosen = ["-D", "GHARIAL_COMPONENTS=" + ";".join(components)] if components else []
    run("--config", BUILD / "CPackConfig.cmake", "-B", folder, "-G", kind, *chosen, program="cpack", timeout=900)


def package_of(provider):
    return "gharial-provider-" + provider.replace("_", "-")


def field(package, name):
    return run("--field", package, name, program="dpkg-deb").stdout.strip()


def names_in(relation):
    return {re.split(r"[ (]", part.strip())[0] for part in relation.split(",") if part.strip()}


def test_chosen_tarballs_unpack_into_one_working_prefix(tmp_path):
    make_packages(tmp_path, "TGZ", "agent", "tools", "provider_system")
    tarballs = list(tmp_path.glob("*.tar.gz"))
    assert len(tarballs) == 3
    (tmp_path / "unpacked").mkdir()
    for tarball in tarballs:
        run("-xf", tarball, "-C", tmp_path / "unpacked", program="tar")
    (prefix,) = (tmp_path / "unpacked").iterdir()
    assert list(records_and_reports(tmp_path, prefix)["providers"]) == ["system"]


def test_a_component_that_is_not_built_is_refused(tmp_path):
    with pytest.raises(AssertionError, match="agnet is not among"):
        make_packages(tmp_path, "TGZ", "agnet")
    assert not list(tmp_path.glob("*.tar.gz"))


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs dpkg-dev")
def test_the_debs_are_separable_and_together_are_the_whole(tmp_path):
    make_packages(tmp_path, "DEB")
    debs = {field(path, "Package"): path for path in tmp_path.glob("*.deb")}
    depends = {name: names_in(field(path, "Depends")) for name, path in debs.items()}
    providers = {package_of(name) for name in STOCK_PROVIDERS}

    assert depends["gharial"] == {"gharial-agent", "gharial-tools", *providers}
    assert all("gharial-agent" in depends[name] for name in {"gharial-tools", *providers})
    assert {"libc6", "libzstd1"} <= depends["gharial-agent"]
    assert not {name for name in depends["gharial-agent"] if name.startswith(("gharial", "libdw", "libelf", "lib32"))}
    assert "libdw1" in depends["gharial-tools"]
    assert field(debs["gharial-gatord"], "Conflicts") == "gatord"
    assert not depends["gharial-sdk"] and field(debs["gharial-sdk"], "Architecture") == "all"
    assert all(name in debs for wanted in depends.values() for name in wanted if name.startswith("gharial"))

    owners = {}
    for name, path in debs.items():
        run("--extract", path, tmp_path / name, program="dpkg-deb")
        run("--extract", path, tmp_path / "root", program="dpkg-deb")
        assert (tmp_path / name / f"usr/share/doc/{name}/copyright").exists()
        assert {line.split()[1] for line in run("-c", path, program="dpkg-deb").stdout.splitlines()} == {"root/root"}
        for file in files_under(tmp_path / name / "usr"):
            assert owners.setdefault(file, name) == name, f"{file} is in two packages"
    assert all(owners[f"lib/gharial/providers/{name}.so"] == package_of(name) for name in STOCK_PROVIDERS)
    assert files_under(install(tmp_path / "whole")) <= set(owners)

    prefix = tmp_path / "root/usr"
    assert "ExecStart=/usr/bin/gharial serve" in (prefix / "lib/systemd/system/gharial.service").read_text()
    assert sorted(records_and_reports(tmp_path, prefix)["providers"]) == STOCK_PROVIDERS
    script = "gharial plugin new demo && cmake -S demo -B out && cmake --build out --target show"
    assert_shows_the_ramp(as_outsider(script, tmp_path, prefix).stdout)
