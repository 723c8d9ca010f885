"""Writes ftrace's formats, records and pages by hand, for a kernel of any word size and page size."""

import json
import re
import struct

from capture_builder import EXTERNAL, START, Capture, pack, raw, tools

SCHED_SWITCH = (
    "char prev_comm[16]:16; pid_t prev_pid:4; int prev_prio:4; long prev_state:L; char next_comm[16]:16; "
    "pid_t next_pid:4; int next_prio:4",
    '"%s:%d %s ==> %s:%d", REC->prev_comm, REC->prev_pid, '
    'REC->prev_state & 3 ? __print_flags(REC->prev_state & 3, "|", { 1, "S" }, { 2, "D" }) : "R", '
    "REC->next_comm, REC->next_pid",
)
WAKE = ("char comm[16]:16; pid_t pid:4", '"comm=%s pid=%d", REC->comm, REC->pid')
KNOWN = {
    "sched/sched_switch": SCHED_SWITCH,
    "sched/sched_waking": WAKE,
    "sched/sched_wakeup": WAKE,
    "irq/irq_handler_entry": ("int irq:4; __data_loc char[] name:4", '"irq=%d name=%s", REC->irq, __get_str(name)'),
    "irq/irq_handler_exit": ("int irq:4", '"irq=%d", REC->irq'),
    "irq/softirq_entry": ("unsigned int vec:4", '"vec=%u", REC->vec'),
    "irq/softirq_exit": ("unsigned int vec:4", '"vec=%u", REC->vec'),
    "raw_syscalls/sys_enter": ("long id:L", '"NR %ld", REC->id'),
    "raw_syscalls/sys_exit": ("long id:L; long ret:L", '"NR %ld = %ld", REC->id, REC->ret'),
    "syscalls/sys_enter_read": ("int __syscall_nr:4; unsigned int fd:8", '"fd: %lu", REC->fd'),
    "syscalls/sys_exit_read": ("int __syscall_nr:4; long ret:L", '"0x%lx", REC->ret'),
    "ftrace/print": ("unsigned long ip:L; char buf[]:0", '"%ps: %s", (void *)REC->ip, REC->buf'),
    "ftrace/funcgraph_exit": (
        "unsigned long func:L; unsigned long long calltime:8; unsigned long long rettime:8",
        '"<-- %lx", REC->func',
    ),
    "test/tick": ("int n:4", '"n=%d", REC->n'),
}


class Format:
    """Makes records from the text of a format file."""

    def __init__(self, text):
        self.text = text
        self.id = int(re.search(r"ID: (\d+)", text)[1])
        lines = re.findall(r"field:(.*?)(\w+)(?:\[\w*\])?;\s*offset:(\d+);\s*size:(\d+);", text)
        self.fields = {name: (kind, int(offset), int(size)) for kind, name, offset, size in lines}

    def __call__(self, tid=100, **values):
        record = bytearray(max(offset + size for _, offset, size in self.fields.values()))
        for name, value in {"common_type": self.id, "common_pid": tid, **values}.items():
            kind, offset, size = self.fields[name]
            if isinstance(value, int):
                data = (value % 256**size).to_bytes(size, "little")
            else:
                data = value if isinstance(value, bytes) else raw(value) + b"\0"
                if "_loc" in kind:
                    start = len(record) - (offset + size if "__rel_loc" in kind else 0)
                    record += data
                    data = struct.pack("<HH", start, len(data))
            record[offset : offset + len(data)] = data
        return bytes(record)


def entry(kind, delta, body=b""):
    return struct.pack("<I", kind | delta << 5) + body


class Trace:
    """A capture of kernel events. `trace["group/name"]` is one of the KNOWN formats."""

    def __init__(self, long_size=8, page_size=4096, common_size=8, own_stream=True, attributes=None):
        self.long_size, self.page_size, self.common_size = long_size, page_size, common_size
        self.own_stream = own_stream
        self.attributes = dict(attributes or {})
        self.formats = {}
        self.streams = []
        self.header_page = (
            "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
            f"\tfield: local_t commit;\toffset:8;\tsize:{long_size};\tsigned:1;\n"
            f"\tfield: char data;\toffset:{8 + long_size};\tsize:{page_size - 8 - long_size};\tsigned:0;\n"
        )

    def __getitem__(self, path):
        return self.formats.get(path) or self.define(path, *KNOWN[path])

    def define(self, path, fields, print_format):
        """`fields` is like "int irq:4; long ret:L", where L is the size of a long."""
        common = "unsigned short common_type:2; unsigned char common_flags:1; unsigned char common_preempt_count:1; "
        common += "int common_pid:4" + ("; int common_padding:4" if self.common_size == 12 else "")
        text, offset = f"name: {path.split('/')[1]}\nID: {300 + len(self.formats)}\nformat:\n", 0
        for part in (common, fields):
            for field in part.split("; "):
                declaration, size = field.replace(":L", f":{self.long_size}").split(":")
                signed = int(declaration.split()[0] in ("int", "long", "pid_t", "short"))
                text += f"\tfield:{declaration};\toffset:{offset};\tsize:{size};\tsigned:{signed};\n"
                offset += int(size)
            text += "\n"
        return self.add_format(path, f"{text}print fmt: {print_format}\n")

    def add_format(self, path, text):
        self.formats[path] = Format(text)
        return self.formats[path]

    def page_of(self, body, time=0, lost=None):
        """`lost` is the count of events before the page; 0 if the kernel had no room for the count."""
        commit = len(body) | (lost is not None) << 31 | bool(lost) << 30
        # The kernel's flags are ints, so they spread into the top of a 64-bit word.
        commit = (commit - (commit >> 31 << 32)) % 256**self.long_size
        page = struct.pack("<Q", START + time) + commit.to_bytes(self.long_size, "little") + body
        page += lost.to_bytes(self.long_size, "little") if lost else b""
        assert len(page) <= self.page_size
        return page.ljust(self.page_size, b"\0")

    def page(self, *events, lost=None):
        """Of (time, record) pairs."""
        body, last = b"", events[0][0] if events else 0
        for time, record in events:
            delta, last = time - last, time
            if delta >> 27:
                body += entry(30, delta % 2**27, struct.pack("<I", delta >> 27))
                delta = 0
            record += bytes(-len(record) % 4)
            is_long = len(record) > 112
            length = struct.pack("<I", len(record) + 4) if is_long else b""
            body += entry(0 if is_long else len(record) // 4, delta, length + record)
        return self.page_of(body, events[0][0] if events else 0, lost)

    def stream(self, *pages):
        self.streams.append(b"FTRACE 2\n" + b"".join(pages))

    def cpu(self, *events):
        self.stream(*(self.page(*events[first : first + 20]) for first in range(0, len(events), 20)))

    def lines(self, text):
        self.streams.append(b"FTRACE 1\n" + raw(text))

    def capture(self, piece=5000):
        groups = {}
        for path, known in self.formats.items() if self.own_stream else ():
            groups.setdefault("ftrace.group." + path.split("/")[0], []).append(str(known.id))
        attributes = {name: ",".join(ids) for name, ids in groups.items()} | self.attributes
        capture = Capture(self.own_stream, attributes=[word for pair in attributes.items() for word in pair])
        if self.own_stream:
            capture.provider(0, "ftrace")
        capture.attrs(11, raw(self.header_page) + b"\0")
        for known in self.formats.values():
            capture.attrs(3, raw(known.text) + b"\0")
        for start in range(0, max(map(len, self.streams), default=0), piece):
            for number, stream in enumerate(self.streams):
                if start < len(stream):
                    capture.frame(EXTERNAL, pack(10 + number) + stream[start : start + piece])
        return capture

    def figures(self, folder):
        return self.capture().figures(folder)

    def listing(self, folder, *arguments):
        return listing_of(self.capture().write(folder / "test.apc"), *arguments)


def listing_of(capture, *arguments):
    """The events, and the warnings."""
    result = tools("report", capture, "--list-events", "--json", *arguments)
    return json.loads(result.stdout), result.stderr


def timeline(events, field="n"):
    return [(event["time_ns"], event["cpu"], event["fields"][field]) for event in events]
