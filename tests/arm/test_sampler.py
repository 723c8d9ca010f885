"""The thread sampler on Arm kernels. Its files are read on this machine."""

import pytest
import rig
from sampler_support import MS, results_in, samples, spans, total

PRELOAD = "GHARIAL_SAMPLER_OUTPUT=run LD_PRELOAD=/payload/lib/gharial/libgharial-sampler.so"
STEPS = {
    "pages": "sampled pages 500 run cpu slow",
    "pages-posix": "sampled pages 500 run posix slow",
    "rest": "sampled work_and_rest 400 run slow",
    "calls": "sampled calls 10000 run slow",
    "preload": f"GHARIAL_SAMPLER_PERIOD_US=10000 {PRELOAD} unaware allocate 1000",
}


@pytest.fixture(scope="module", params=rig.ARCHITECTURES)
def steps(request, tmp_path_factory):
    return rig.boot(tmp_path_factory.mktemp("sampler") / "rig", STEPS, arch=request.param)


@pytest.mark.parametrize(("name", "has_perf"), [("pages", 1), ("pages-posix", 0)])
def test_n_fresh_pages_show_n_faults(steps, name, has_perf):
    warm_up, result = results_in(steps[name].succeeded().stdout)
    assert (result["minor_faults"], result["has_perf_counters"]) == (500, has_perf)
    assert total(steps[name].report(capture="run"), "minor_faults") == 500 + warm_up["minor_faults"]


def test_a_perf_timer_ticks_on_an_idle_machine(steps):
    (result,) = results_in(steps["rest"].succeeded().stdout)
    figures = steps["rest"].report(capture="run")
    assert result["has_perf_timer"] and samples(figures)["rest"] >= 20 and samples(figures, "self")["work"] > 0
    assert 400 * MS <= spans(figures, "total_ns")["rest"] <= result["wall_ns"] - 390 * MS


def test_every_call_is_recorded(steps):
    assert spans(steps["calls"].report(capture="run")) == {"tree": 1, "branch": 10_000, "leaf": 20_000}


def test_preloading_counts_allocations(steps):
    tasks = steps["preload"].report(capture="run")["counters"]["sampler_allocated_bytes"]["tasks"]
    assert [task["sum"] for task in tasks.values() if task["name"] == "allocator"] == [1_000_000]
