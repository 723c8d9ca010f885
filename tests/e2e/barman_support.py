"""Builds the firmware in tests/barman and runs it under QEMU, and stands in for the trace hardware that QEMU lacks."""

import shutil
import struct
from dataclasses import dataclass

import pytest
from harness import BUILD, SOURCE, report, run

AGENT = BUILD / "share/gharial/sdk/barman"
FIRMWARE = SOURCE / "tests/barman"
STRICT = ["-std=c11", "-ffreestanding", "-nostdlib", "-fno-pic", "-Wall", "-Wextra", "-Wshadow", "-Wundef", "-Werror"]
USER_BLOCKS, LINEAR, CIRCULAR, STM, USER_FRAMES, ITM = range(6)


@dataclass(frozen=True)
class Target:
    compiler: str
    board: str = ""
    cpu: str = ""

    @property
    def command(self):
        words = self.compiler.split()
        if not shutil.which(words[0]):
            pytest.skip(f"needs {words[0]}")
        return words


A64 = "-mgeneral-regs-only -mstrict-align"
A15 = "-mcpu=cortex-a15 -marm -mfloat-abi=soft -mno-unaligned-access"
TARGETS = {
    "aarch64": Target(f"clang --target=aarch64-none-elf {A64}", "virt", "cortex-a53"),
    "aarch64_be": Target(f"clang --target=aarch64_be-none-elf {A64}", "virt", "cortex-a53"),
    "armv7a": Target(f"clang --target=armv7a-none-eabi {A15}", "virt", "cortex-a15"),
    "armv7r": Target("clang --target=armv7r-none-eabi -mcpu=cortex-r5 -mthumb"),
    "cortex-m3": Target("clang --target=thumbv7m-none-eabi", "mps2", "cortex-m3"),
    "cortex-m0": Target("clang --target=thumbv6m-none-eabi", "mps2", "cortex-m3"),
    "cortex-m33": Target("clang --target=thumbv8m.main-none-eabi"),
    "aarch64-gcc": Target(f"aarch64-linux-gnu-gcc {A64}", "virt", "cortex-a53"),
    "armv7a_be-gcc": Target(f"arm-linux-gnueabihf-gcc {A15} -mbig-endian", "virt", "cortex-a15"),
    "cortex-m3-gcc": Target("arm-linux-gnueabihf-gcc -mcpu=cortex-m3 -mthumb -mfloat-abi=soft", "mps2", "cortex-m3"),
    "cortex-m0-gcc": Target("arm-linux-gnueabihf-gcc -mcpu=cortex-m0 -mthumb -mfloat-abi=soft", "mps2", "cortex-m3"),
}


def compile_for(target, folder, *arguments, **settings):
    """`folder` holds barman_config.h, and the settings go after BM_CONFIG_."""
    compiler, *flags = TARGETS[target].command
    defines = [f"-DBM_CONFIG_{name}={value}" for name, value in settings.items()]
    run(*flags, *STRICT, f"-I{folder}", f"-I{AGENT}", *defines, *arguments, program=compiler, cwd=folder)


def run_firmware(folder, target, program="three_quarters", flags=(), machine=(), shift=3, **settings):
    """Leaves firmware.elf and dump.bin in `folder`. QEMU's clock counts instructions, so load changes nothing."""
    board, cpu = TARGETS[target].board, TARGETS[target].cpu
    qemu = "qemu-system-aarch64" if "aarch64" in target else "qemu-system-arm"
    if not shutil.which(qemu):
        pytest.skip(f"needs {qemu}")
    run("barman-config", FIRMWARE / "barman.xml", cwd=folder)
    names = [program, f"board_{board}", "semihosting", "store"]
    sources = [AGENT / "barman.c", *(FIRMWARE / f"{name}.c" for name in names)]
    compile_for(target, folder, "-O2", "-g", "-c", *flags, *sources, **settings)
    linker = TARGETS[target].command[0].replace("gcc", "ld").replace("clang", "ld.lld")
    link = ["-EB", "--be8"] if target == "armv7a_be-gcc" else []
    link += [f"--defsym=CODE_START={0x40200000 if board == 'virt' else 0}", "-T", FIRMWARE / "firmware.ld"]
    run(*link, *(f"{source.stem}.o" for source in sources), "-o", "firmware.elf", program=linker, cwd=folder)
    run(
        *("-M", "virt" if board == "virt" else "mps2-an385", "-cpu", cpu, "-smp", settings.get("MAX_CORES", 1)),
        *("-nodefaults", "-nic", "none", "-display", "none", "-icount", f"shift={shift},sleep=off", *machine),
        *("-semihosting-config", "enable=on,target=native", "-kernel", "firmware.elf"),
        program=qemu,
        cwd=folder,
    )
    return folder


def imported(folder, dump="dump.bin", images=("firmware.elf",)):
    run("import", dump, *images, "--force", cwd=folder)
    return report(folder / "gharial.apc")


def notes(figures):
    return "\n".join(note["text"] for note in figures["notes"])


def shares(figures):
    return {function["name"]: function["self"] / figures["samples"] for function in figures["functions"]}


def logged_writes(folder, order="<"):
    return struct.iter_unpack(order + "III", (folder / "dump.bin").read_bytes())


class TraceUnit:
    """The control registers that STM and ITM have in common. They ignore writes until they are unlocked."""

    def __init__(self, base):
        self.base, self.is_unlocked, self.control, self.ports = base, False, 0, 0

    def write(self, address, value):
        if address == self.base + 0xFB0:
            self.is_unlocked = value == 0xC5ACCE55
        elif self.is_unlocked:
            name = {0xE80: "control", 0xE00: "ports"}[address - self.base]
            setattr(self, name, value)

    def passes(self, port):
        return self.control & 1 and 0 < self.control >> 16 & 0x7F < 0x70 and self.ports >> port % 32 & 1


def stm_frames(writes, channel):
    """What a trace tool would decode: the data between one flag and the next."""
    unit, frames = TraceUnit(0x20100000), []
    for address, size, value in writes:
        if address >> 12 == 0x20100:
            unit.write(address, value)
        elif size and unit.passes(channel):
            offset = address - 0x28000000 - channel * 0x100
            assert offset == 0x68 or (offset == 0x18 and size in (1, 4)), hex(address)
            if offset == 0x68:
                frames.append(b"")
            else:
                frames[-1] += value.to_bytes(size, "little")
    return [frame for frame in frames if frame]


def swo_bytes(writes, needs_trace_enable):
    """The ITM's packets, among those of other kinds that a real one sends. Also gives the DWT's period."""
    unit, packets, is_tracing, dwt, period = TraceUnit(0xE0000000), bytearray(), not needs_trace_enable, 0, 0
    others = [b"\0\0\0\0\0\x80", b"\x01A", b"\xc0\x97\x17", b"\x30", b"\x05\x20", b"\x15\0", b"\x94\x83\x83\x03"]
    for count, (address, size, value) in enumerate(writes):
        if size == 0:
            if dwt & 0x1001 == 0x1001 and unit.control & 9 == 9:
                period = (1024 if dwt & 0x200 else 64) * ((dwt >> 1 & 15) + 1)
                packets += b"\x17" + value.to_bytes(4, "little")
        elif address == 0xE000EDFC:
            is_tracing = value >> 24 & 1
        elif not is_tracing or address == 0xE0001FB0:
            continue
        elif address == 0xE0001000:
            dwt = value
        elif address >= 0xE0000080:
            unit.write(address, value)
        elif unit.passes(port := (address - 0xE0000000) // 4):
            packets += bytes([port << 3 | size.bit_length()]) + value.to_bytes(size, "little")
        if count % 5 == 0:
            packets += others[count % len(others)]
    return bytes(packets), period
