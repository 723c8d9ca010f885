"""`gharial top`, in a real terminal (tmux) and in batches."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess

import pytest
import remote_support as wire
from capture_builder import KERNEL, comm, fork, leave, mmap2, sample
from cpu_support import THREE_QUARTERS, needs_perf
from harness import GHARIAL, run, wait_until
from live_support import HOSTILE, HOSTILE_AS_TEXT, SECOND, StandInAgent, resident_kib
from recorder import only_plugins
from remote_support import children_of, is_running, scripted_server, serving

KERNEL_TEXT = 0xFFFF_0000_0000_0000


class Tmux:
    """A terminal with a shell in it."""

    def __init__(self, folder):
        self.folder = folder
        shell = "env PS1='$ ' LC_ALL=C.UTF-8 HISTFILE= bash --norc --noediting"
        self("new-session", "-d", "-x", 100, "-y", 30, "-c", folder, f"ulimit -c 0; exec {shell}")
        self.await_text("$")

    def __call__(self, *words):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self.folder / "tmux", *words]
        return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout

    def press(self, *keys):
        self("send-keys", *keys)

    def type_line(self, line):
        self.press("-l", line + "\n")

    def start(self, *flags, before=""):
        command = shlex.join(map(str, [GHARIAL, "top", "-d", 0.2, *flags]))
        (self.folder / "run").write_text(f"stty -g >before; {before} {command}; echo status $?; stty -g >after\n")
        self.type_line(". ./run")

    def tell(self, variables):
        return self("display-message", "-p", variables).strip()

    def top_pid(self):
        return children_of(int(self.tell("#{pane_pid}")))[0]

    def screen(self):
        return self("capture-pane", "-p")

    def when(self, condition):
        seen = ""

        def holds():
            nonlocal seen
            return condition(seen := self.screen())

        try:
            wait_until(holds, "the screen", 60)
        except AssertionError as failure:
            raise AssertionError(seen) from failure
        return seen

    def await_text(self, text):
        return self.when(lambda screen: text in screen)

    def await_match(self, pattern):
        return self.when(lambda screen: re.search(pattern, screen))

    def await_end(self, status=0):
        """Checks that the terminal is as it was."""
        screen = self.await_text(f"status {status}\n")
        after = self.folder / "after"
        wait_until(lambda: after.exists() and after.read_text(), "stty")
        assert after.read_text() == (self.folder / "before").read_text()
        assert self.tell("#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}") == "0 1 0"
        return screen


@pytest.fixture
def tmux(tmp_path_factory):
    if not shutil.which("tmux"):
        pytest.skip("needs tmux")
    terminal = Tmux(tmp_path_factory.mktemp("tty"))  # a socket's path must be short
    yield terminal
    # LeakSanitizer can spin for ever if the terminal goes while it checks a program that is ending.
    subprocess.run(["pkill", "-KILL", "-P", terminal.tell("#{pane_pid}")])
    terminal("kill-server")


@pytest.fixture
def agent(tmp_path):
    return StandInAgent(tmp_path)


@contextlib.contextmanager
def watching(tmux, agent, *flags, **options):
    with scripted_server(agent) as address:
        tmux.start("--remote", address, *flags, **options)
        agent.send()
        try:
            tmux.await_text("q quit")
            yield
        finally:
            agent.hang_up()


def one_batch(agent, *flags):
    agent.end()
    with scripted_server(agent) as address:
        return run("top", "-b", "-d", 3600, "--remote", address, *flags).stdout


def rows(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def name_kernel_functions(capture, *names):
    capture.kallsyms("".join(f"{KERNEL_TEXT + 0x100 * index:x} T {name}\n" for index, name in enumerate(names)))


def in_kernel(*indices, **options):
    chain = [KERNEL_TEXT + 0x100 * index + 8 for index in indices]
    return sample(chain[0], chain, mode=KERNEL, **options)


def test_a_batch_has_the_figures(agent):
    capture = agent.capture
    capture.provider(0, "board", rate=1.0)
    capture.provider(1, "npu", state=3, reason="it broke")
    sent, heat = capture.counter("sent", units="B"), capture.counter("heat", units="°C", class_="absolute")
    broken = capture.counter("broken", class_="absolute")
    capture.counter("double", formula="2 * sent", units="B")
    for second in (1, 2, 3, 4):
        capture.values(second * SECOND, {sent: 2048, heat: 40, broken: 1})
        capture.values(second * SECOND, {sent: 1024, heat: 50}, instance=1)
    capture.own("gaps", 5 * SECOND, broken, -1, 0)
    capture.own("loss", 0, 0, 1, 12)
    capture.perf(*[in_kernel(0, 1, 1)] * 3, in_kernel(1), *[in_kernel(2, pid=0)] * 5)
    name_kernel_functions(capture, "leaf", "caller", "idle")
    shown = rows(one_batch(agent, "--instances"))
    assert re.fullmatch(r"board at \S+ s: 4 samples and 5 idle in \S+ s, 12 lost \(software:cpu-clock\)", shown[0])
    assert shown[1:] == [
        "lost: 12 in board (kernel)",
        "npu failed: it broke",
        "Counter* Now Of History",
        "broken no value ·",
        "double 6 KiB/s sum of 2 ▁",
        "0 4 KiB/s ▁",
        "1 2 KiB/s ▁",
        "heat 45 °C mean of 2 ▁",
        "0 40 °C ▁",
        "1 50 °C ▁",
        "sent 3 KiB/s sum of 2 ▁",
        "0 2 KiB/s ▁",
        "1 1 KiB/s ▁",
        "Self* Total Samples Function Binary",
        "75.0% 75.0% 3 leaf [kernel]",
        "25.0% 100.0% 1 caller [kernel]",
        "",
    ]


def test_records_from_different_cpus_are_put_in_order(agent):
    capture = agent.capture
    capture.perf(sample(0x1008, pid=200, time=50), sample(0x1008, pid=200, time=25), cpu=0)
    capture.perf(comm("new", pid=200, time=30, is_exec=True), mmap2("/no/new", 0x1000, 0x1000, pid=200, time=40), cpu=1)
    capture.perf(mmap2("/no/old", 0x1000, 0x1000, time=10), fork(100, 200, time=20), cpu=2)
    assert {"50.0% 50.0% 1 [old] old", "50.0% 50.0% 1 [new] new"} <= set(rows(one_batch(agent)))


def add_short_processes(capture, first, count):
    for pid in range(first, first + count):
        own = mmap2(f"/no/{pid}", 0x5000, 0x1000, pid=pid, time=pid)
        capture.perf(fork(100, pid, time=pid), own, sample(0x1008, pid=pid, time=pid), leave(pid, time=pid))


@pytest.mark.full
def test_memory_is_flat_and_old_processes_keep_their_names(agent, tmp_path):
    agent.capture.perf(comm("parent"), mmap2("/no/parent", 0x1000, 0x1000))
    output = tmp_path / "batches"
    sizes = []
    with scripted_server(agent) as address, output.open("w") as batches:
        top = subprocess.Popen([GHARIAL, "top", "-b", "-d", "0.1", "--remote", address], stdout=batches)
        try:
            # top keeps a name for 10 s after its exit, which the first 25 waves outlast.
            for total in range(2000, 122000, 2000):
                add_short_processes(agent.capture, total, 2000)
                agent.send()
                wait_until(lambda total=total: samples_of("[parent]", output.read_text()) == total, "samples")
                sizes.append(resident_kib(top.pid))
        finally:
            top.terminate()
            top.wait(60)
    assert min(sizes[-10:]) < max(sizes[:25]) + 4096, sizes


def samples_of(function, batches):
    return sum(map(int, re.findall(rf"% +(\d+)  {re.escape(function)} ", batches)))


@needs_perf
@pytest.mark.parametrize("stacks", ["fp", "dwarf"])
def test_a_command_without_a_terminal(stacks):
    result = run("top", "-d", 0.2, "--top", 0, "-F", 499, "--call-graph", stacks, "--", THREE_QUARTERS, 1000)
    assert "standard output is not a terminal" in result.stderr
    assert "ended: the command exited with status 0" in result.stderr
    assert samples_of("hot", result.stdout) > 2 * samples_of("cold", result.stdout) > 0
    assert re.search(r"  0.0% +[6-9]\d.\d% +0  outer ", result.stdout)
    assert "\033" not in result.stdout


@needs_perf
def test_a_pid_through_a_server(tmp_path):
    with serving(tmp_path) as (_, address), subprocess.Popen([THREE_QUARTERS, "600000"]) as busy:
        try:
            # Samples wait for the kernel's symbols, which on a busy machine can outlast two batches.
            what = ["-p", busy.pid, "--kernel", "no", "-C", "Linux_proc_rss"]
            result = run("top", "-b", "-n", 2, "--remote", address, *what)
        finally:
            busy.kill()
    assert len(re.findall(r" at \S+ s: ", result.stdout)) == 2
    assert samples_of("hot", result.stdout) > 0
    assert re.search(r"Linux_proc_rss +[\d.]+ [KM]iB", result.stdout)


def test_gatord():
    gatord = wire.StandInGatord()
    with scripted_server(gatord) as address:
        assert samples_of("[unknown]", run("top", "-b", "--remote", address).stdout) == 3
    assert gatord.configuration == gatord.EARLIER


def test_a_reader_that_leaves_ends_it(tmp_path):
    command = shlex.join(map(str, [GHARIAL, "top", "-b", "-d", 0.1, *only_plugins(tmp_path, one={})]))
    assert " lost" in run("-o", "pipefail", "-c", f"{command} | head -n 1", program="bash").stdout


@pytest.mark.parametrize(
    ("flags", "status", "text"),
    [
        (["-d", 0], 2, "--interval must be"),
        (["-n", "many"], 2, "--iterations"),
        (["--serial", "one"], 2, "need --adb"),
        (["--"], 2, "no command follows"),
        (["-C", "no_such_counter"], 1, "no_such_counter"),
        (["--", "/no/such"], 1, "cannot run /no/such"),
    ],
)
def test_mistakes(flags, status, text):
    assert text in run("top", *flags, status=status).stderr


def add_levels(capture, count):
    keys = [capture.counter(f"level{index:02}", class_="absolute", units="W") for index in range(count)]
    capture.values(0, {key: 100 + index for index, key in enumerate(keys)})
    return keys


def levels_on(screen):
    return [int(number) for number in re.findall(r"level(\d\d)", screen)]


def test_scroll_sort_filter_and_resize(tmux, agent):
    add_levels(agent.capture, 60)
    with watching(tmux, agent):
        tmux.await_text("(rows 1-26 of 60)")
        for keys, first in [("Down j j k", 2), ("NPage", 28), ("End Down", 34), ("Up PPage", 7), ("Home Up", 0)]:
            tmux.press(*keys.split())
            tmux.when(lambda screen, first=first: levels_on(screen) == list(range(first, first + 26)))
        tmux.press("s")
        tmux.when(lambda screen: levels_on(screen) == list(range(59, 33, -1)) and "Now*" in screen)
        tmux.press("/", "L", "1", "q", "BSpace", "Enter")
        tmux.when(lambda screen: levels_on(screen) == list(range(19, 9, -1)) and "[filter: L1]" in screen)
        tmux.press("Escape")
        tmux.await_text("(rows 1-26 of 60)")
        for width, height in [(60, 10), (3, 2), (1, 1), (150, 50)]:
            tmux("resize-window", "-x", width, "-y", height)
            if width == 1:  # a terminal's last cell cannot be written without scrolling
                tmux.when(lambda screen: not screen.strip())
            else:
                tmux.await_text(f"(rows 1-{height - 4} of 60)" if height > 4 else "\nq q\n")
        assert tmux.screen().splitlines()[49].startswith("q quit")
        tmux.press("q")
        tmux.await_end()


def test_pause_history_and_gaps(tmux, agent):
    (level,) = add_levels(agent.capture, 1)
    with watching(tmux, agent):
        tmux.await_text("100 W")
        tmux.press("p")
        paused = tmux.await_text("[paused]")
        agent.capture.values(1, {level: 900})
        agent.send()
        with pytest.raises(AssertionError):
            wait_until(lambda: tmux.screen() != paused, "a change", 1)
        tmux.press("p")
        tmux.await_match("900 W +▁+█")
        agent.capture.own("gaps", 2, level, 0, 0)
        agent.send()
        tmux.await_match("no value +▁*█+·")


def test_functions_sort_and_age_out(tmux, agent):
    add_levels(agent.capture, 2)
    name_kernel_functions(agent.capture, "fn_b", "fn_c", "fn_a")

    def sampled_until(pattern):
        def holds(screen):
            agent.capture.perf(*[in_kernel(0, 1)] * 3, *[in_kernel(2, 1)] * 2)
            agent.send()
            return re.search(pattern, screen, re.S)

        tmux.when(holds)

    with watching(tmux, agent):
        sampled_until(r"Self\*.*60.0%.*fn_b.*fn_a.*fn_c")
        tmux.press("s")
        sampled_until(r"Total\*.*fn_c.*fn_b.*fn_a")
        tmux.press("s")
        sampled_until(r"Function\*.*fn_a.*fn_b.*fn_c")
        tmux.press("Tab", "s")
        sampled_until(r"level01.*level00.*Function\*")
        tmux.when(lambda screen: ": 0 samples" in screen and "fn_" not in screen)


@pytest.mark.parametrize(("locale", "shown"), [("C.UTF-8", "▁.*日本"), ("C", r"_.*\?\?")])
def test_names_stay_text(tmux, agent, locale, shown):
    (level,) = add_levels(agent.capture, 1)
    agent.capture.own("instance", 0, level, 0, "\033[2J日本".encode() + b"\xff")
    agent.capture.provider(1, "npu", state=3, reason=HOSTILE)
    agent.capture.own("loss", 0, 0, 0, 12)
    with watching(tmux, agent, before=f"LC_ALL={locale}"):
        tmux.press("i")
        screen = tmux.await_text(r"\x1b[2J" + ("日本" if "UTF" in locale else "??") + r"\xff")
        assert re.search(shown, screen, re.S)
        assert f"npu failed: {HOSTILE_AS_TEXT}" in screen and "lost: 12 in board (buffer_full)" in screen
        assert tmux.tell("#{pane_title}") != "owned"


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "QUIT", "SEGV", "ABRT", "ALRM"])
def test_signals_restore_the_terminal(tmux, tmp_path, name):
    tmux.start(*only_plugins(tmp_path, one={}), before="ASAN_OPTIONS=handle_segv=0")
    tmux.await_text("one_value")
    (agent,) = children_of(tmux.top_pid())
    number = signal.Signals[f"SIG{name}"]
    tmux.press("C-c") if name == "INT" else os.kill(tmux.top_pid(), number)
    tmux.await_end(128 + number if name in ("SEGV", "ABRT", "ALRM") else 0)
    wait_until(lambda: not is_running(agent), "the agent's end")


def test_suspending_and_closing_the_terminal(tmux, tmp_path):
    tmux.start(*only_plugins(tmp_path, one={}))
    tmux.await_text("one_value")
    top = tmux.top_pid()
    (agent,) = children_of(top)
    tmux.press("C-z")
    tmux.await_end(128 + signal.SIGTSTP)
    tmux.type_line("fg")
    tmux.await_text("q quit")
    tmux.press("p")
    tmux.await_text("[paused]")
    tmux("respawn-pane", "-k", "cat")
    wait_until(lambda: not is_running(top) and not is_running(agent), "their end")


def test_a_lost_agent_restores_the_terminal_and_leaves_the_figures(tmux, agent):
    add_levels(agent.capture, 1)
    with watching(tmux, agent):
        tmux.await_text("100 W")
    screen = tmux.await_end(1)
    assert "the connection was closed" in screen and "100 W" in screen


def test_a_commands_output_waits_among_the_messages(tmux, tmp_path):
    broken = {"restarts": 0, "options": {"fault": "crash", "fault_in": "third read"}}
    script = r"seq 200000; printf 'the \033[2Jlast line\n' >&2; exec sleep 600"
    tmux.start(*only_plugins(tmp_path, one={}, bad=broken), "--", "sh", "-c", script)
    assert "last line" not in tmux.await_match("bad failed: .*signal 6")
    tmux.press("m")
    tmux.when(lambda screen: tmux.press("End") or r"> the \x1b[2Jlast line" in screen)
    tmux.press("Home")
    tmux.await_text("one: ok")
    tmux.press("q")
    assert r"the \x1b[2Jlast line" in tmux.await_end()


@pytest.mark.parametrize("kind", ["dumb", "no-such-terminal"])
def test_a_terminal_that_cannot_be_drawn_on_gets_batches(tmux, tmp_path, kind):
    tmux.start("-n", 1, *only_plugins(tmp_path, one={}), before=f"TERM={kind}")
    screen = tmux.await_end()
    assert f"TERM is '{kind}'" in screen and "one_value" in screen
