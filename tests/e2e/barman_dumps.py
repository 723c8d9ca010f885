"""Writes barman's dumps by hand, apart from the agent, so that a mistake that it shares with the reader shows."""

import struct

NONE32, NONE64 = 2**32 - 1, 2**64 - 1


class Dump:
    """One Cortex-A53 with two counters, a second that never ran, and a tick of 10 ns."""

    def __init__(self, word=8, order="<", tasks=((1, "main"),), maps=(), series=(), name="by hand"):
        self.word, self.order, self.tasks, self.maps, self.series, self.name = word, order, tasks, maps, series, name
        self.records, self.last_time, self.version, self.clock = [], 0, 3, (1000, 20, 2, 0)
        self.cores = [(0x410FD034, [NONE32, 0x1234]), (0, [])]

    def pack(self, form, *values):
        return struct.pack(self.order + form.replace("W", "Q" if self.word == 8 else "I"), *values)

    def add(self, kind, time, body, task=1, core=0):
        has_task = kind == 3 or (self.tasks and kind != 6)
        self.records.append(self.pack("IIQ", kind, core, time) + (self.pack("I", task) if has_task else b"") + body)
        self.last_time = max(self.last_time, time % NONE64)
        return self

    def sample(self, time, pc, totals=(0, 0), **where):
        return self.add(2, time, self.pack("I", 0) * bool(self.series) + self.pack("WQQ", pc, *totals), **where)

    def header(self, store, capacity=0, write=0, read=0):
        strings = bytearray()

        def text(value):
            strings.extend(value.encode(errors="surrogateescape") + b"\0")
            return strings.rindex(value.encode(errors="surrogateescape") + b"\0")

        tables = b""
        for midr, events in self.cores:
            tables += self.pack("QIWII32I", 0, midr, 0, 0, len(events), *events, *[0] * (32 - len(events)))
        if self.tasks:
            tables += self.pack("I", len(self.tasks))
            tables += b"".join(self.pack("QII", 0, number, text(name)) for number, name in self.tasks)
        if self.maps:
            tables += self.pack("I", len(self.maps))
            for task, base, length, offset, name in self.maps:
                tables += self.pack("QI", 0, task) * bool(self.tasks) + self.pack(
                    "WWWI", base, length, offset, text(name)
                )
        if self.series:
            tables += self.pack("IIBBB", 1, text("Chart"), 1, 1, 0)
            for name in self.series:
                tables += self.pack("IIIIIdBBB", 0, text(name), text("V"), text(""), 0, 0.5, 3, 2, 0)
        tables += bytes(-len(tables) % 8) + self.pack("QQQQW", capacity, write, read, write, 0).ljust(40, b"\0")
        magic = int.from_bytes(b"BARMAN64" if self.word == 8 else b"BARMAN32", "big")
        start = self.pack("QIIIIQI", magic, self.version, 1120 + len(tables), store, text(self.name), self.last_time, 0)
        limits = self.pack("6I", len(self.cores), len(self.tasks), len(self.maps), 32, 1024, len(self.series))
        return start + limits + self.pack("4QI", *self.clock, len(strings)) + strings.ljust(1024, b"\0") + tables

    def block(self, record):
        padded = record + b"\xee" * (-len(record) % self.word)
        return self.pack("W", len(padded)) + padded

    def linear(self):
        blocks = b"".join(map(self.block, self.records))
        return self.header(1, len(blocks) + 4096, len(blocks)) + blocks + b"\xee" * 4096

    def circular(self, capacity):
        area, starts, write = bytearray(capacity), [], 0
        for block in map(self.block, self.records):
            if (tail := capacity - write % capacity) < len(block):
                area[-tail:] = self.pack("W", 1 << 8 * self.word - 1 | tail - self.word).ljust(tail, b"\xee")
                write += tail
            area[write % capacity : write % capacity + len(block)] = block
            starts.append(write)
            write += len(block)
        return self.header(2, capacity, write, next(start for start in starts if write - start <= capacity)) + area

    def stream(self):
        return self.header(4) + b"".join(self.records)


def itm_packets(frames, port=16):
    packets = b""
    for frame in frames:
        whole = len(frame) // 4 * 4
        packets += bytes([port << 3 | 2]) + b"\xff\xff"
        packets += b"".join(bytes([port << 3 | 3]) + frame[at : at + 4] for at in range(0, whole, 4))
        packets += b"".join(bytes([port << 3 | 1, byte]) for byte in frame[whole:])
    return packets


def elf_file(functions, word=8, order="<", base=0x8000, machine=None):
    """A linked file in which each function has 0x100 bytes. Its code starts at offset 0x100."""
    pack = Dump(word, order).pack
    names, symbols = b"\0.text\0.symtab\0", bytes(24 if word == 8 else 16)
    for number, name in enumerate(functions):
        place, kind = pack("WW", base + 0x100 * number, 0x100), pack("BBH", 0x12, 0, 1)
        symbols += pack("I", len(names)) + (kind + place if word == 8 else place + kind)
        names += name.encode() + b"\0"
    names += bytes(-len(names) % 8)
    size = 0x100 * len(functions)
    symbols_at, names_at = 0x100 + size, 0x100 + size + len(symbols)
    sections = [
        (0,) * 10,
        (1, 1, 6, base, 0x100, size, 0, 0, 4, 0),
        (7, 2, 0, 0, symbols_at, len(symbols), 3, 1, word, 24 if word == 8 else 16),
        (0, 3, 0, 0, names_at, len(names), 0, 0, 1, 0),
    ]
    place = pack("5W", 0x100, base, base, size, size)
    segment = pack("I", 1) + (pack("I", 5) + place if word == 8 else place + pack("I", 5)) + pack("W", 4)
    header_size, machine = 40 + 3 * word, machine or (183 if word == 8 else 40)
    header = b"\x7fELF" + bytes([word // 4, 1 if order == "<" else 2, 1]) + bytes(9)
    header += pack("HHIWWWI", 2, machine, 1, base, header_size, names_at + len(names), 0)
    header += pack("6H", header_size, len(segment), 1, 16 + 6 * word, 4, 3)
    body = (header + segment).ljust(symbols_at, b"\0") + symbols + names
    return body + b"".join(pack("IIWWWWIIWW", *section) for section in sections)
