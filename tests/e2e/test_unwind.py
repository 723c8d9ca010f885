"""Stacks that are unwound from copies, and stacks that are cut, in captures made by hand."""

import random
import shutil
import struct

import pytest
from capture_builder import (
    KERNEL,
    KERNEL_CONTEXT,
    REGS_USER,
    STACK_USER,
    USER_CONTEXT,
    Capture,
    mmap2,
    sample,
    total_counts,
    words,
)
from test_symbols import Program, output_of

STACK = 0x7FFF0000
VDSO = 0x7E000000


def function(name, *lines, tables=".cfi_startproc;{};.cfi_endproc"):
    body = tables.format(";".join(lines))
    return f".globl {name}\n.type {name}, %function\n{name}:\n{body}\n.size {name}, . - {name}\n".replace(";", "\n")


class Target:
    """A library in assembly, so that the layout of each frame is known."""

    def __init__(self, folder, compiler, machine, mask, source, abi=2, flags=()):
        if not shutil.which(compiler):
            pytest.skip(f"needs {compiler}")
        flags = ["-no-pie", "-nostdlib", "-Wl,-e,0", *flags]
        self.program = Program(folder / "program", *flags, source=source, compiler=compiler, language="assembler")
        self.at = self.program.at
        self.folder, self.machine, self.mask, self.abi = folder, machine, mask, abi

    def sample(self, registers, stack, room=512, ip=None, **options):
        values = [registers.get(bit, 0) for bit in range(64) if self.mask >> bit & 1]
        data = stack if isinstance(stack, bytes) else struct.pack(f"<{len(stack)}{'IQ'[self.abi - 1]}", *stack)
        rest = words(self.abi, *values, room) + data.ljust(room, b"\0") + words(len(data))
        return sample(ip or registers["pc"], rest=rest, **options)

    def capture(self, *samples):
        capture = Capture(timer=False, machine=self.machine)
        capture.timer(REGS_USER | STACK_USER, registers=self.mask)
        capture.kallsyms("ffff0000 T entry\nffff0100 T sys_read\nffff0200 T other\n")
        for place in self.program.mappings:
            capture.perf(mmap2(self.program.path, **place, build_id=self.program.build_id))
        capture.perf(mmap2("[vdso]", VDSO, 4096), *samples)
        return capture

    def walk(self, *arguments, **options):
        """The functions on one sample's stack, and why it is short."""
        figures = self.capture(self.sample(*arguments, **options)).figures(self.folder)
        causes = figures["cut_stacks"]["by_cause"] | {"broken": figures["broken_stacks"]["count"]}
        return set(total_counts(figures)) | {f"<{cause}>" for cause, count in causes.items() if count}


def x86(pc, bp=0, bx=0):
    return {"pc": pc, 8: pc, 7: STACK, 6: bp, 1: bx}


def arm64(pc, lr=0, fp=0):
    return {"pc": pc, 32: pc, 31: STACK, 30: lr, 29: fp}


X86_SOURCE = (
    function("leaf", "nop")
    + function("middle", "nop", ".cfi_def_cfa_offset 32", "nop", "nop")
    + function("on_rbx", "nop", ".cfi_def_cfa %rbx, 16", "nop", "nop")
    + function("bare", "nop", "nop", "nop", tables="{}")
    + function("top", ".cfi_undefined %rip", "nop", "nop", "nop")
)
ARM64_SOURCE = (
    function("leaf", "nop")
    + function(
        "middle",
        "hint 25;.cfi_negate_ra_state",
        "nop;.cfi_def_cfa_offset 32;.cfi_offset 29, -32;.cfi_offset 30, -24",
        "nop;nop",
    )
    + function("top", ".cfi_undefined 30", "nop", "nop")
)


@pytest.fixture
def on_x86(tmp_path):
    return Target(tmp_path, "x86_64-linux-gnu-gcc", "x86_64", 0xFF01FF, X86_SOURCE)


@pytest.fixture
def on_arm64(tmp_path):
    return Target(tmp_path, "aarch64-linux-gnu-gcc", "aarch64", 2**33 - 1, ARM64_SOURCE)


def test_tables_lead_from_the_kernel_to_the_outermost_frame(on_x86):
    at = on_x86.at
    stack = [at["middle"] + 3, 1, 2, 3, at["top"] + 2]
    assert on_x86.walk(x86(at["leaf"]), stack) == {"leaf", "middle", "top"}
    in_kernel = {"ip": 0xFFFF0100, "mode": KERNEL, "chain": [KERNEL_CONTEXT, 0xFFFF0100, 0xFFFF0010]}
    assert on_x86.walk(x86(at["leaf"]), stack, **in_kernel) == {"sys_read", "entry", "leaf", "middle", "top"}


def test_a_register_that_callees_leave_alone_keeps_its_value(on_x86):
    at = on_x86.at
    stack = [at["on_rbx"] + 2, 0, 0, 0, at["top"] + 2]
    assert on_x86.walk(x86(at["leaf"], bx=STACK + 24), stack) == {"leaf", "on_rbx", "top"}


def test_code_without_tables_is_crossed_by_its_frame_pointer(on_x86):
    at = on_x86.at
    stack = [at["bare"] + 2, 0, 0, at["middle"] + 2, 1, 2, 3, at["top"] + 2]
    assert on_x86.walk(x86(at["leaf"], bp=STACK + 16), stack) == {"leaf", "bare", "middle", "top"}
    assert on_x86.walk(x86(at["leaf"], bp=7), stack) == {"leaf", "bare", "<broken>"}


def test_a_stack_that_outruns_its_copy_is_cut(on_x86, tmp_path):
    at = on_x86.at
    deep = [at["middle"] + 2] * 64
    assert on_x86.walk(x86(at["leaf"]), deep) == {"leaf", "middle", "<stack_copy>"}
    # The kernel had room for more, so a larger copy would not help.
    assert on_x86.walk(x86(at["leaf"]), deep, room=1024) == {"leaf", "middle", "<broken>"}
    whole = on_x86.sample(x86(at["top"]), [0])
    text = on_x86.capture(on_x86.sample(x86(at["leaf"]), deep), whole, whole, whole).text(tmp_path)
    assert "1 stacks (25.0%) are cut" in text and "cpu_pmu.stack_bytes" in text


def test_debug_frame_in_a_separate_file(tmp_path):
    source = ".cfi_sections .debug_frame\n" + X86_SOURCE
    target = Target(tmp_path, "x86_64-linux-gnu-gcc", "x86_64", 0xFF01FF, source)
    target.program.split(tmp_path / "symbols")
    output_of("objcopy", f"--add-gnu-debuglink={tmp_path}/symbols", target.program.path)
    stack = [target.at["middle"] + 2, 1, 2, 3, target.at["top"] + 2]
    assert target.walk(x86(target.at["leaf"]), stack) == {"leaf", "middle", "top"}


@pytest.mark.parametrize("signature", [0, 0x35 << 48, 0x35AB << 39], ids=["plain", "48 bits", "39 bits"])
def test_arm64_leaves_and_signed_return_addresses(on_arm64, signature):
    at = on_arm64.at
    stack = [0, at["top"] + 4 | signature, 0, 0]
    assert on_arm64.walk(arm64(at["leaf"], lr=at["middle"] + 12), stack) == {"leaf", "middle", "top"}


def test_arm64_vdso_is_crossed_without_its_file(on_arm64):
    at = on_arm64.at
    middle = [0, at["top"] + 4, 0, 0]
    expected = {"[vdso]", "middle", "top"}
    assert on_arm64.walk(arm64(VDSO + 8, lr=at["middle"] + 12, fp=STACK), middle) == expected
    framed = [STACK + 48, at["middle"] + 12, 0, 0, 0, 0, *middle]
    for lr in (at["middle"] + 12, VDSO + 4):
        assert on_arm64.walk(arm64(VDSO + 8, lr=lr, fp=STACK), framed) == expected


def test_arm64_signal_frame(on_arm64):
    at = on_arm64.at
    # The signal came at the first instruction of `middle`, which is just past the end of `leaf`.
    frame = [0] * 39 + [0] * 30 + [at["top"] + 4, STACK + 1024, at["middle"]]
    assert on_arm64.walk(arm64(at["leaf"], lr=VDSO + 8), frame, room=1024) == {"leaf", "[vdso]", "middle", "top"}


@pytest.mark.parametrize("machine, mask, pc", [("armv7l", 0xFFFF, 15), ("aarch64", 2**33 - 1, 32)])
def test_arm_exception_index(tmp_path, machine, mask, pc):
    def thumb(name, *lines):
        return ".thumb_func\n" + function(name, *lines, "nop;nop", tables=".fnstart;{};.fnend")

    source = (
        ".syntax unified\n.thumb\n.fpu vfpv3\n"
        + thumb("leaf")
        + thumb("small", ".save {r4, lr}", ".pad #8")
        + thumb("large", ".save {r4, r7, lr}", ".vsave {d8-d9}", ".pad #1040")
        + thumb("framed", ".personality __gxx_personality_v0", ".save {r7, lr}", ".setfp r7, sp, #0", ".pad #64")
        + thumb("_start", ".cantunwind")
        + "".join(f".set {name}, 0\n" for name in ("__aeabi_unwind_cpp_pr0", "__aeabi_unwind_cpp_pr1"))
        + ".set __gxx_personality_v0, leaf\n"
    )
    target = Target(tmp_path, "arm-linux-gnueabihf-gcc", machine, mask, source, abi=1)
    at = target.at
    stack = [0, 0, 0, at["large"] + 2] + [0] * 264 + [0, STACK + 4 * 274, at["framed"] + 2]
    stack += [0, 0, 0, 0, at["_start"] + 2]
    registers = {"pc": at["leaf"] - 1, pc: at["leaf"] - 1, 13: STACK, 14: at["small"] + 2}
    registers |= {31: STACK, 30: at["small"] + 2}
    assert target.walk(registers, stack, room=2048) == {"leaf", "small", "large", "framed", "_start"}


@pytest.mark.parametrize("target", ["on_x86", "on_arm64"])
def test_random_stacks_end(request, target, tmp_path):
    target = request.getfixturevalue(target)
    chance = random.Random(1)
    code = [address + step for address in [*target.at.values(), VDSO] for step in (0, 2, 4, 12)]
    values = [*code, *range(STACK - 16, STACK + 1100, 64), 0, 2**64 - 1]
    samples = []
    for _ in range(300):
        registers = {bit: chance.choice(values) for bit in range(33)} | {"pc": chance.choice(code)}
        registers |= {7: STACK, 31: STACK, 8: registers["pc"], 32: registers["pc"]}
        samples.append(target.sample(registers, chance.choices(values, k=chance.randrange(129)), room=1024))
    figures = target.capture(*samples).figures(tmp_path)
    assert figures["samples"] == sum(function["self"] for function in figures["functions"]) == 300


def test_an_architecture_that_cannot_be_unwound_is_named(on_x86, tmp_path):
    on_x86.machine = "s390x"
    figures = on_x86.capture(on_x86.sample(x86(on_x86.at["leaf"]), [0])).figures(tmp_path)
    assert figures["broken_stacks"]["count"] == 1 and "'s390x'" in figures["warnings"][0]


@pytest.mark.parametrize("kernel_limit, event_limit, limit", [(None, 0, 127), (20, 0, 20), (20, 4, 4)])
def test_a_callchain_at_the_depth_limit_is_cut(tmp_path, kernel_limit, event_limit, limit):
    capture = Capture(timer=False, attributes=("perf.max_stack", str(kernel_limit)) if kernel_limit else ())
    capture.timer(max_stack=event_limit)
    for depth in (limit, limit - 1, limit - 1, 1):
        capture.perf(sample(8, [KERNEL_CONTEXT, 8, USER_CONTEXT] + [16] * (depth - 1), mode=KERNEL))
    cut = capture.figures(tmp_path)["cut_stacks"]
    assert cut == {"count": 1, "share": 0.25, "by_cause": {"depth_limit": 1, "stack_copy": 0}}
    assert "kernel.perf_event_max_stack" in capture.text(tmp_path)
