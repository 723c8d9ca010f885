"""Runs each target of gharial-fuzz from its seeds. GHARIAL_FUZZ_SECONDS turns the fixed runs into a search."""

import hashlib
import os
import subprocess

import binary_seeds
import pytest
import text_seeds
from capture_builder import raw
from harness import BUILD

FUZZER = BUILD / "tests/gharial-fuzz"
SEEDS = text_seeds.SEEDS | binary_seeds.SEEDS
SECONDS = int(os.environ.get("GHARIAL_FUZZ_SECONDS", 0))

# The slower a target's run, the fewer it gets.
USUAL_RUNS = 3000
SLOW = ("report_", "export", "sampler", "barman_", "proc", "hwmon")
RUNS = {target: 300 for target in SEEDS if target.startswith(SLOW)}


def fuzz(folder, *arguments):
    # A crash leaves its scratch files behind, so they go where pytest clears up.
    environment = {**os.environ, "TMPDIR": str(folder), "UBSAN_OPTIONS": "print_stacktrace=1"}
    return subprocess.run([FUZZER, *arguments], capture_output=True, text=True, errors="replace", env=environment)


def write_seeds(target, folder):
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for seed in map(raw, SEEDS[target]):
        paths.append(folder / hashlib.sha1(seed).hexdigest())
        paths[-1].write_bytes(seed)
    return paths


def test_every_target_has_seeds(tmp_path):
    assert sorted(fuzz(tmp_path).stdout.split()) == sorted(target for target in SEEDS if SEEDS[target])


def test_a_refused_seed_is_noticed(tmp_path):
    (tmp_path / "bad").write_text("1 +")
    assert fuzz(tmp_path, "--target=formula", tmp_path / "bad").returncode == 0
    assert fuzz(tmp_path, "--target=formula", "--must-accept", tmp_path / "bad").returncode != 0


@pytest.mark.parametrize("target", SEEDS)
def test_target(target, tmp_path):
    corpus = (BUILD if SECONDS else tmp_path) / "corpus" / target
    seeded = fuzz(tmp_path, f"--target={target}", "--must-accept", *write_seeds(target, corpus))
    assert seeded.returncode == 0, seeded.stderr

    findings = BUILD / "findings"
    findings.mkdir(exist_ok=True)
    extent = [f"-max_total_time={SECONDS}"] if SECONDS else ["-seed=1", f"-runs={RUNS.get(target, USUAL_RUNS)}"]
    limits = ["-timeout=60", "-malloc_limit_mb=256", "-rss_limit_mb=2048"]
    output = ["-verbosity=0", "-print_funcs=0", "-print_final_stats=1", f"-artifact_prefix={findings}/{target}-"]
    result = fuzz(tmp_path, f"--target={target}", *extent, *limits, *output, corpus)
    assert result.returncode == 0, result.stderr
