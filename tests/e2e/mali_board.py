"""A board with made-up Mali GPUs. tests/mali/gpu.hpp explains their settings."""

import json

from harness import BUILD, STOCK_PROVIDERS, report, run, run_json, write_tree

AGENT = BUILD / "tests/gharial-mali"
PROVIDER = BUILD / "lib/gharial/providers/mali.so"
FRONT_END, TILER, MEMORY, SHADER = range(4)

COMMON = {"cores": 0b101_0011, "slices": 2, "log2_bus": 7, "values": 64, "vinstr_version": 1}
LEGACY = {**COMMON, "dialect": 0, "major": 10, "minor": 6, "vinstr": 1, "id": 0x60A0_0002}  # G71
JM = {**COMMON, "dialect": 1, "major": 11, "minor": 20, "vinstr": 1, "id": 0x7212_0000}  # G52
CSF = {**COMMON, "dialect": 2, "major": 1, "minor": 23, "prfcnt": 1, "id": 0xA862_0004}  # G710


def usual_count(gpu, block, index):
    """What the simulated driver puts in each sample, summed over the block's instances."""
    cores = [core for core in range(64) if gpu["cores"] >> core & 1]
    instances = {MEMORY: range(gpu["slices"]), SHADER: cores}.get(block, [0])
    return sum(100_000 * (block + 1) + 100 * index + instance for instance in instances)


def steady(series):
    """The one value of a series that never changed."""
    assert series["values"] > 0 and series["min"] == series["max"], series
    return series["min"]


class Board:
    """A root, and a board file that leaves only this provider on."""

    def __init__(self, folder, *gpus, **options):
        self.folder, self.root = folder, folder / "root"
        (self.root / "dev").mkdir(parents=True)
        for number, gpu in enumerate(gpus):
            self.set_gpu(number, gpu)
        providers = {name: {"enabled": False} for name in STOCK_PROVIDERS}
        providers["mali"] = {"isolation": "host", "options": options}
        (folder / "board.yaml").write_text(json.dumps({"providers": providers}))
        self.flags = ["--root", self.root, "--board", folder / "board.yaml"]
        self.capture = folder / "gpu.apc"

    def set_gpu(self, number, gpu):
        self.write({f"dev/mali{number}": "".join(f"{key} {value}\n" for key, value in gpu.items())})

    def write(self, files):
        write_tree(self.root, files)

    def record(self, counters, *flags, wait_for=(), rate=200):
        """Records until those GPUs have given eight samples each. There is always one sample, taken at the end."""
        marks = [self.root / f"dev/mali{number}.ready" for number in wait_for]
        wait = ["sh", "-c", 'for mark; do until [ -e "$mark" ]; do sleep 0.01; done; done', "sh", *marks]
        flags = [*self.flags, *flags, *(["-C", counters] if counters else []), "--poll-rate", rate]
        self.said = run("record", "--force", "-o", self.capture, *flags, "--", *wait, program=AGENT).stderr
        self.report = report(self.capture)
        assert self.report["complete"]
        self.provider = self.report["providers"]["mali"]
        # Whether the host missed ticks depends on what else this machine is running.
        self.notes = [note["text"] for note in self.report["notes"] if "the machine was busy" not in note["text"]]
        return self.report["counters"]

    def listed(self):
        return {each["name"]: each for each in run_json("list", *self.flags, program=AGENT)}

    def doctor(self, *flags):
        return run_json("doctor", *self.flags, *flags, program=AGENT, status=None)

    def last_reader(self, number=0):
        """The driver's own account of it."""
        return json.loads((self.root / f"dev/mali{number}.log").read_text().splitlines()[-1])
