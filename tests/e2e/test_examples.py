"""The SDK's examples give the right figures, however they are built. The NPU is simulated, and so is NVML."""

import ctypes.util
import os

import pytest
from example_support import (
    BUILT,
    CYCLES_A_MS,
    assert_entropy_works,
    assert_npu_figures,
    assert_npu_works,
    assert_open_files_works,
    assert_sockets_works,
    both_ways,
    compile_with,
    flags_for,
    levels,
    needs_clang,
    needs_rustc,
    record_npu,
    record_with,
)
from harness import BUILD, SOURCE, apc_check, run, run_json
from recorder import notes

WITH_NVML = {**os.environ, "LD_LIBRARY_PATH": str(BUILD / "tests/nvml")}
GPU_A, GPU_B = "gpu0 (Stand-in A)", "gpu1 (Stand-in B)"


@both_ways
def test_c(tmp_path, isolation):
    assert_open_files_works(tmp_path, isolation, BUILT / "open_files.so")


@needs_rustc
@both_ways
def test_rust(tmp_path, isolation):
    assert_sockets_works(tmp_path, isolation, BUILT / "sockets.so")


@pytest.mark.parametrize(
    "name, counter", [("open_files",) * 2, pytest.param("sockets", "sockets_all", marks=needs_rustc)]
)
def test_the_small_examples_read_this_kernel_or_say_why_not(tmp_path, name, counter):
    figures, _ = record_with(tmp_path, "process", BUILT / f"{name}.so", "--", "true")
    assert figures["counters"][counter]["min"] > 0
    figures, _ = record_with(tmp_path, "process", BUILT / f"{name}.so", "--root", tmp_path, "--", "true")
    assert figures["providers"][name]["state"] == "unavailable"
    assert figures["providers"][name]["reason"].startswith("cannot read /proc/")


@both_ways
def test_npu_values_and_jobs(tmp_path, isolation):
    figures, said = record_npu(tmp_path, isolation, "--poll-rate", 500)
    assert_npu_figures(figures)
    provider, counters = figures["providers"]["npu"], figures["counters"]
    assert (provider["poll_rate"], provider["version"], provider["isolated"]) == (50, "3.1", isolation == "process")
    assert [task["name"] for task in counters["npu_memory"]["tasks"].values()] == ["client"]
    assert set(counters["npu_power"]["instances"]) == {"npu0", "npu1"}
    assert provider["clock_snapshots"] >= 1
    assert "npu: 7 lost (its source dropped them)" in said


@both_ways
def test_npu_slots_are_taken_shared_or_refused(tmp_path, isolation):
    figures, said = record_npu(tmp_path, isolation, "-C", "npu_fp64,npu_cnt0:2,npu_cnt1:4,npu_cnt2:6,npu_cnt3:8")
    assert figures["refused"] == {"npu_cnt3": "every slot is taken", "npu_fp64": "this model has no such unit"}
    assert "npu_cnt3 is not recorded: every slot is taken" in said
    busy_ticks = 2 * 180 * CYCLES_A_MS // 50
    found = [
        (each["label"], each["sum"], each["multiplexed"], each["estimated"]) for each in figures["counters"].values()
    ]
    assert found == [
        ("Stalls", 2 * busy_ticks, False, False),
        ("Weight reads", 4 * busy_ticks, True, True),
        ("Tensor reads", 6 * busy_ticks, True, True),
    ]


def test_npu_may_be_busy(tmp_path):
    provider = record_npu(tmp_path, "process", claimed=True)[0]["providers"]["npu"]
    assert (provider["state"], provider["reason"]) == ("unavailable", "busy: the vendor's debugger has the counters")


def test_npu_ratio_brings_its_inputs(tmp_path):
    counters = record_npu(tmp_path, "process", "-C", "npu_use")[0]["counters"]
    assert set(counters) == {"npu_use", "npu_busy", "npu_cycles"}
    use, cycles = (counters[name]["instances"]["npu1/core2"] for name in ("npu_use", "npu_cycles"))
    assert use["overall"] == pytest.approx(100 * 70 * CYCLES_A_MS / cycles["sum"])
    assert use["min"] == 0 and use["max"] <= 100


@both_ways
def test_npu_stream_and_scaled_floats_need_only_apc(tmp_path, isolation):
    record_npu(tmp_path, isolation, "--set", "npu.watts=2.718")
    data = (tmp_path / "a.apc/0000000000").read_bytes()
    assert (data.count(b"NPU-TRACE 1\n"), data.count(b" is done\n")) == (1, 16)
    assert apc_check(tmp_path / "a.apc")["counters"]["npu_power"]["max"] == 272


@both_ways
def test_npu_checks_and_options_are_in_doctor(tmp_path, isolation):
    found = run_json("doctor", *flags_for(tmp_path, isolation, BUILT / "npu.so", watts=3))
    assert found["providers"]["npu"]["options"]["watts"] == {"value": "3", "description": "What each device draws"}
    [check] = [check for check in found["checks"] if check["name"] == "firmware"]
    assert (check["provider"], check["result"], check["fix"]) == ("npu", "limited", "install version 2")


def assert_nvidia_works(tmp_path, isolation, plugin):
    figures, said = record_with(tmp_path, isolation, plugin, "--poll-rate", 100, "-t", 0.3, env=WITH_NVML)

    def by_gpu(name):
        return {gpu: levels(each) for gpu, each in figures["counters"][f"nvidia_{name}"]["instances"].items()}

    assert by_gpu("gpu_use") == {GPU_A: (80, 80), GPU_B: (81, 81)}
    assert by_gpu("memory_use") == {GPU_A: (30, 30), GPU_B: (31, 31)}
    assert by_gpu("memory_used") == {GPU_A: (5 << 30, 5 << 30), GPU_B: (6 << 30, 6 << 30)}
    assert by_gpu("shader_clock") == {GPU_A: (1100, 1100), GPU_B: (1101, 1101)}
    assert by_gpu("temperature") == {GPU_A: (60, 60), GPU_B: (61, 61)}
    assert (by_gpu("power"), by_gpu("energy")) == ({GPU_A: (250500, 250500)}, {GPU_A: (1500, 1500)})
    assert figures["counters"]["nvidia_power"]["multiplier"] == 0.001

    temperature = figures["counters"]["nvidia_temperature"]
    assert temperature["gaps"] == temperature["instances"][GPU_A]["values"] - 2 > 0
    assert "gpu1: GPU is lost" in notes(figures, "nvidia")
    processes = figures["counters"]["nvidia_process_memory"]["tasks"]
    assert (levels(processes["1000"]), levels(processes["1001"])) == ((4 << 30, 4 << 30), (0, 5 << 30))
    assert figures["refused"] == {"nvidia_memory_clock": "no GPU here gives it: Not Supported"}
    assert "not shut down" not in said


@both_ways
def test_nvidia(tmp_path, isolation):
    assert_nvidia_works(tmp_path, isolation, BUILT / "nvidia.so")


def test_nvidia_without_its_kernel_driver(tmp_path):
    environment = {**WITH_NVML, "NVML_INIT_RESULT": "9"}
    provider = record_with(tmp_path, "process", BUILT / "nvidia.so", "true", env=environment)[0]["providers"]["nvidia"]
    assert (provider["state"], provider["reason"]) == ("unavailable", "cannot start NVML: Driver Not Loaded")


def test_nvidia_without_its_library(tmp_path):
    if ctypes.util.find_library("nvidia-ml"):
        pytest.skip("this machine has NVML")
    provider = record_with(tmp_path, "process", BUILT / "nvidia.so", "true")[0]["providers"]["nvidia"]
    assert provider["state"] == "unavailable" and "libnvidia-ml.so.1: cannot open" in provider["reason"]


@needs_clang
def test_a_plugin_built_by_clang_with_libcxx_runs_in_the_host_and_isolated(tmp_path):
    parts = [SOURCE / f"sdk/src/{name}.cpp" for name in ("events_xml", "host", "parse", "provider")]
    (tmp_path / "all.cpp").write_text(
        "".join(f'#include "{path}"\n' for path in [*parts, SOURCE / "tests/plugins/scripted.cpp"])
    )
    plugin = tmp_path / "foreign.so"
    flags = ["-std=c++20", "-stdlib=libc++", "-shared", "-fPIC", f"-Wl,--version-script={SOURCE}/sdk/cmake/exports.map"]
    compile_with("clang++", *flags, f"-I{SOURCE}/sdk/include", tmp_path / "all.cpp", "-o", plugin)
    needed = run("-d", plugin, program="readelf").stdout
    assert "libc++.so" in needed and "libstdc++" not in needed
    for isolation in "host", "process":
        arguments = ["--poll-rate", 100, "-t", 0.3]
        figures, _ = record_with(tmp_path, isolation, plugin, *arguments, fault="throw", fault_in="third read")
        counter = figures["counters"]["scripted_value"]
        assert (counter["values"], counter["gaps"]) == (counter["max"] - 1, 1)
        assert notes(figures, "foreign")[0] == "a read failed: thrown on purpose"


@pytest.fixture(scope="module")
def installed_sdk(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("sdk")
    compile_with("cmake", "--install", BUILD, "--component", "sdk", "--prefix", prefix)
    return prefix


def built_with(sdk, source, folder):
    compile_with("cmake", "-S", source, "-B", folder / "build", f"-DCMAKE_PREFIX_PATH={sdk}")
    compile_with("cmake", "--build", folder / "build")
    return folder / f"build/{source.name}.so"


@pytest.mark.parametrize(
    "name, check",
    [
        ("open_files", assert_open_files_works),
        ("npu", assert_npu_works),
        pytest.param("sockets", assert_sockets_works, marks=needs_rustc),
        pytest.param("entropy", assert_entropy_works, marks=pytest.mark.full),
        pytest.param("nvidia", assert_nvidia_works, marks=pytest.mark.full),
    ],
)
def test_each_builds_against_the_installed_sdk_alone(tmp_path, installed_sdk, name, check):
    check(tmp_path, "process", built_with(installed_sdk, installed_sdk / "share/gharial/sdk/examples" / name, tmp_path))


@pytest.mark.full
@pytest.mark.parametrize("name, check", [("entropy", assert_entropy_works), ("nvidia", assert_nvidia_works)])
def test_the_first_releases_cpp_builds_against_todays_sdk(tmp_path, installed_sdk, name, check):
    check(tmp_path, "process", built_with(installed_sdk, SOURCE / "tests/abi/v1/examples" / name, tmp_path))
