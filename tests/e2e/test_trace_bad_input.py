"""No format, page or record can crash or hang the reader, or cost it the events that are good."""

import random

import pytest
from trace_builder import KNOWN, Trace

HOSTILE_PRINT_FORMATS = {
    "division by zero": '"%d", 1 / (REC->n - 5)',
    "constant division by zero": '"%s", __print_symbolic(REC->n, { 1 / 0, "x" })',
    "wild index": '"%d", REC->n[900000000]',
    "wild length": '"%s", __print_hex(REC->n, 2000000000)',
    "huge width": '"%2000000000d", REC->n',
    "deep brackets": '"%d", ' + "(" * 200_000 + "1" + ")" * 200_000,
    "unknown function": '"%s", vendor_function(REC->n)',
    "a letter": '"%c", REC->n',
    "cut": '"%d, REC->',
}


@pytest.mark.parametrize("fault", HOSTILE_PRINT_FORMATS)
def test_a_print_format_that_fails_costs_only_its_own_wording(tmp_path, fault):
    trace = Trace()
    bad, tick = trace.define("test/bad", "int n:4", HOSTILE_PRINT_FORMATS[fault]), trace["irq/softirq_entry"]
    trace.cpu((1, tick(vec=1)), (2, bad(n=5)), (3, tick(vec=2)), (4, bad(n=5)))
    events, warnings = trace.listing(tmp_path)
    assert [event["text"] for event in events] == ["vec=1", "n=5", "vec=2", "n=5"]
    assert warnings.splitlines() == [
        "gharial: warning: these events are shown field by field, because their print formats fail: test/bad"
    ]


def test_records_that_fit_no_format_are_counted(tmp_path):
    trace = Trace()
    tick, wild = trace["test/tick"], trace.define("test/wild", "int n:4; int m:4", '"%d", REC->n')
    wild.text = wild.text.replace("offset:12", "offset:4294967295").replace("offset:0;", "offset:1;")
    trace["irq/softirq_entry"]
    trace.cpu((1, tick()[:8]), (2, b"\xee" * 12), (3, tick(n=1)), (4, wild(n=2)))
    figures = trace.figures(tmp_path)
    assert (figures["trace"]["bad_records"], figures["trace"]["unknown_records"]) == (1, 1)
    assert [event["fields"] for event in trace.listing(tmp_path)[0]] == [{"n": 1}, {"n": 2}]


@pytest.mark.parametrize(
    "header", ["", "field: local_t commit; offset:8; size:3;\nfield: char data; offset:0; size:0;"]
)
def test_pages_with_no_usable_header_are_read_as_the_commonest_kind(tmp_path, header):
    trace = Trace()
    trace.header_page = header
    trace.cpu((1, trace["test/tick"]()))
    figures = trace.figures(tmp_path)
    assert figures["events"] == {"test/tick": 1} and "that is a guess" in figures["warnings"][0]


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.full) for seed in range(4, 40))])
def test_random_damage(tmp_path, seed):
    dice = random.Random(seed)

    def damaged(data, places, choices):
        data = bytearray(data)
        for _ in range(places):
            data[dice.randrange(len(data))] = dice.choice(choices)
        return bytes(data)

    trace = Trace(long_size=dice.choice([4, 8]))
    tick = trace["test/tick"]
    kinds = [trace[path] for path in KNOWN if path != "test/tick"]
    trace.cpu((1, tick(n=7, tid=4242)))
    pages = []
    for time in range(100):
        records = [dice.choice(kinds)() for _ in range(20)]
        records = [record[:2] + damaged(record[2:], 8, [0, 0, 1, 127, 128, 255]) for record in records]
        page = trace.page(*((time, record) for record in records))
        pages.append(damaged(page[:600], time % 3, range(256)) + page[600:])
    trace.stream(*pages)
    line = b" a-1 (2) [000] .... 5.1: sched_switch: prev_pid=1 prev_state=R [a=b] next_pid=2\nCPU:0 [LOST 1 EVENTS]\n"
    trace.lines(damaged(line * 200, 600, b"[]()=-:.9 \n\xff"))
    for known in kinds:
        known.text = damaged(known.text.encode(), 3, b'0189[]();:"%*/ \n').decode()
    assert trace.figures(tmp_path)["events"]["test/tick"] >= 1
    assert [event["text"] for event in trace.listing(tmp_path)[0] if event["tid"] == 4242] == ["n=7"]
