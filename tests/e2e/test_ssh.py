"""--ssh, against a real sshd on loopback. Its mount namespace holds files that only the "target" has."""

import os
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from cpu_support import THREE_QUARTERS, needs_perf, samples_in
from harness import BUILD, TEST_PLUGINS, needs_root, report, run, run_json, wait_until
from recorder import Recorder
from remote_support import children_of, is_running, needs_static_agent

SSHD = "/usr/sbin/sshd"
TARGETS_TOOLS = ("sh", "cat", "chmod", "mkdir", "rm", "wc")
POLLING = ["-F", 0, "-C", "Linux_meminfo_memfree", "--poll-rate", 50]

pytestmark = [needs_root, needs_static_agent, pytest.mark.skipif(not Path(SSHD).exists(), reason="needs sshd")]


def write_script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


class Target:
    """The ssh host `board`. Its PATH has few programs, its login prints a banner, and the key has a passphrase."""

    def __init__(self, folder, temporary_options="exec"):
        self.folder = folder
        self.only_there = folder / "there"
        for name in ("there", "temporary", "tools", "home", "bin"):
            (folder / name).mkdir()
        for tool in TARGETS_TOOLS:
            (folder / "tools" / tool).symlink_to(shutil.which(tool))
        self.pretend_to_be(os.uname().machine)
        self.log_in_with("sh")
        for key, phrase in (("host_key", ""), ("key", "a phrase")):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-a1", "-N", phrase, "-f", folder / key], check=True)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.configure(port)
        mounts = (
            f"mount -t tmpfs none /run && mkdir -m 755 /run/sshd && mount -t tmpfs none {self.only_there} && "
            f"mount -t tmpfs -o {temporary_options} none {folder}/temporary && "
            f"exec {SSHD} -D -f {folder}/sshd_config -E {folder}/sshd.log"
        )
        (folder / "sshd.log").touch()
        self.sshd = subprocess.Popen(["unshare", "-m", "sh", "-c", mounts])
        wait_until(lambda: "Server listening" in self.log() or self.sshd.poll() is not None, "sshd")
        assert self.sshd.poll() is None, self.log()

    def configure(self, port):
        folder = self.folder
        (folder / "sshd_config").write_text(f"""
            ListenAddress 127.0.0.1:{port}
            HostKey {folder}/host_key
            AuthorizedKeysFile {folder}/key.pub
            PidFile none
            StrictModes no
            PasswordAuthentication no
            KbdInteractiveAuthentication no
            SetEnv TMPDIR={folder}/temporary HOME={folder}/home PATH={folder}/tools
            ForceCommand printf 'a banner\\nwith no end'; exec {folder}/login "$SSH_ORIGINAL_COMMAND"
        """)
        (folder / "known_hosts").write_text(f"[127.0.0.1]:{port} {(folder / 'host_key.pub').read_text()}")
        (folder / "ssh_config").write_text(f"""
            HostName 127.0.0.1
            Port {port}
            IdentityFile {folder}/key
            IdentitiesOnly yes
            IdentityAgent none
            KexAlgorithms curve25519-sha256
            UserKnownHostsFile {folder}/known_hosts
        """)
        write_script(folder / "bin/ssh", f'exec {shutil.which("ssh")} -F {folder}/ssh_config "$@"')
        write_script(folder / "askpass", f"echo asked >>{folder}/prompts; echo a phrase")
        self.environment = os.environ | {"PATH": f"{folder}/bin:{os.environ['PATH']}", "TMPDIR": str(folder)}
        self.environment |= {"SSH_ASKPASS": str(folder / "askpass"), "SSH_ASKPASS_REQUIRE": "force"}

    def pretend_to_be(self, machine):
        write_script(self.folder / "tools/uname", f"echo {machine}")

    def log_in_with(self, shell):
        write_script(self.folder / "login", f'printf "%s\\n" "$1" >>{self.folder}/commands; exec {shell} -c "$1"')

    def log(self):
        return (self.folder / "sshd.log").read_text()

    def seen_there(self, path):
        return Path(f"/proc/{self.sshd.pid}/root{path}")

    def install(self, source, name):
        shutil.copy(source, self.seen_there(self.only_there / name))
        return self.only_there / name

    def leftovers(self):
        return list(self.seen_there(self.folder / "temporary").iterdir())

    def run(self, verb, *arguments, **options):
        result = run(verb, "--ssh", "board", *arguments, env=self.environment, **options)
        assert self.leftovers() == []
        assert "did not confirm" not in result.stderr
        return result

    def recorder(self, capture, *arguments):
        return Recorder(capture, "--ssh", "board", *arguments, env=self.environment, start_new_session=True)

    def close(self):
        self.sshd.terminate()
        self.sshd.wait(60)


@pytest.fixture
def target(request, tmp_path_factory):
    target = Target(tmp_path_factory.mktemp("target"), getattr(request, "param", "exec"))
    yield target
    target.close()


@pytest.fixture
def capture(tmp_path):
    return tmp_path / "out.apc"


@needs_perf
@pytest.mark.parametrize("call_graph", ["fp", "dwarf"])
def test_symbols_are_fetched_with_one_login(target, capture, call_graph):
    program = target.install(THREE_QUARTERS, "it's a\n$(strange \\' program)")
    assert not program.exists()
    target.run("record", "-o", capture, "--call-graph", call_graph, "--", program, 300)
    figures = report(capture)
    assert figures["complete"]
    assert samples_in(figures, "outer", "total") >= samples_in(figures, "hot") > samples_in(figures, "cold") > 0
    assert (target.folder / "prompts").read_text() == "asked\n"
    assert target.log().count("Accepted publickey") == 1
    assert "strange" not in (target.folder / "commands").read_text()
    shutil.rmtree(capture / "binaries")
    assert samples_in(report(capture), "hot") == 0


@needs_perf
def test_a_binary_that_changed_after_it_ran_is_not_kept(target, capture):
    program = target.install(THREE_QUARTERS, "program")
    said = target.run("record", "-o", capture, "--", "sh", "-c", f"{program} 100; cat /bin/sh >{program}").stderr
    assert f"{program} (it has changed since it ran)" in said
    assert report(capture)["complete"]


@pytest.mark.parametrize("target", ["noexec"], indirect=True)
def test_a_noexec_folder_is_passed_over_and_words_stay_words(target, capture):
    words = ["a  b", "it's", '"$HOME"; `false`', "*", "two\nlines", ""]
    script = f'cd {target.folder}; printf "%s|" "$@" >words; cat /proc/$PPID/cmdline >agent'
    target.run("record", "-o", capture, *POLLING, "--", "sh", "-c", script, "sh", *words)
    assert (target.folder / "words").read_text().split("|")[:-1] == words
    folder = Path((target.folder / "agent").read_text().split("\0")[0]).parents[1]
    assert folder.parent != target.folder / "temporary"
    assert folder.name.startswith("gharial-")
    assert not target.seen_there(folder).exists()


def test_files_and_options_reach_the_agent(target, capture, tmp_path):
    gauge = target.only_there / "gauge"
    target.seen_there(gauge).write_text("42\n")
    events = tmp_path / "my events.xml"
    events.write_text(f"""<events><category name="Mine">
        <event counter="filesystem_gauge" path="{gauge}" title="A" name="gauge" class="absolute"/>
        </category></events>""")
    target.run("record", "-o", capture, "-E", events, "-F", 0, "-C", "filesystem_gauge", "-t", 0.3)
    assert report(capture)["counters"]["filesystem_gauge"]["max"] == 42

    board = target.only_there / "a board's.yaml"
    target.seen_there(board).write_text("providers: {hwmon: {enabled: false}}")
    target.install(TEST_PLUGINS / "scripted.so", "scripted.so")
    flags = ["--board", board, "--plugin-dir", target.only_there, "--set", "scripted.name=it's"]
    providers = run_json("doctor", "--ssh", "board", *flags, env=target.environment)["providers"]
    assert providers["hwmon"]["state"] == "disabled"
    assert providers["scripted"]["options"]["name"]["value"] == "it's"


@pytest.mark.parametrize("shell", ["bash", "fish", "tcsh", "zsh"])
def test_words_stay_words_in_any_login_shell(target, shell):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    target.log_in_with(shutil.which(shell))
    target.install(TEST_PLUGINS / "scripted.so", "scripted.so")
    text = "it's \\' \\\\ !last $HOME `false`; (false)"
    flags = ["--plugin-dir", target.only_there, "--set", f"scripted.name={text}"]
    providers = run_json("doctor", "--ssh", "board", *flags, env=target.environment)["providers"]
    assert providers["scripted"]["options"]["name"]["value"] == text


def start_sleeper(target):
    return ["--", "sh", "-c", f"echo $$ >{target.folder}/pid; exec {shutil.which('sleep')} 600"]


def await_sleeper(target, capture):
    wait_until(lambda: any(each["values"] for each in report(capture)["counters"].values()), "values")
    wait_until(lambda: (target.folder / "pid").exists() and (target.folder / "pid").read_text(), "the command")
    (folder,) = target.leftovers()
    assert folder.stat().st_mode & 0o777 == 0o700
    return int((target.folder / "pid").read_text())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_the_whole_job_ends_it_in_order(target, capture, number):
    with target.recorder(capture, *POLLING, *start_sleeper(target)) as recorder:
        sleeper = await_sleeper(target, capture)
        os.killpg(recorder.process.pid, number)
        recorder.end()
    assert report(capture)["complete"]
    assert not is_running(sleeper)
    assert target.leftovers() == []


@pytest.mark.parametrize("victim", ["client", "link"])
def test_the_target_cleans_up_by_itself(target, capture, victim):
    with target.recorder(capture, *POLLING, *start_sleeper(target)) as recorder:
        sleeper = await_sleeper(target, capture)
        os.kill(recorder.process.pid if victim == "client" else children_of(target.sshd.pid)[0], signal.SIGKILL)
        assert recorder.process.wait(60) == (1 if victim == "link" else -signal.SIGKILL)
        wait_until(lambda: not target.leftovers() and not is_running(sleeper), "the target to clean up")
    assert not report(capture)["complete"]


def test_failures_leave_nothing_on_either_side(target, capture):
    def complaint(*flags):
        return target.run("record", "-o", capture, *flags, status=1).stderr

    assert "unknown counter" in complaint("-C", "no_such_counter")
    assert "cannot run a shell on board: ssh exited with status 255" in complaint("--ssh-option", "User=no-such-user")
    assert "is not a static program" in complaint("--agent", THREE_QUARTERS)
    target.pretend_to_be("riscv64")
    assert "no agent for the target, which is 'riscv64'" in complaint()
    target.pretend_to_be("x86_64" if os.uname().machine != "x86_64" else "aarch64")
    assert "is not built for the target" in complaint("--agent", BUILD / "bin/gharial-static")
    assert not capture.exists()


def test_the_agent_is_chosen_by_the_targets_machine(target, tmp_path):
    (tmp_path / "bin").mkdir()
    tools = shutil.copy(BUILD / "bin/gharial-tools", tmp_path / "bin")
    target.pretend_to_be("armv7l")
    assert "./dev build armhf-static" in target.run("list", program=tools, status=1).stderr
    target.pretend_to_be(os.uname().machine)
    installed = tmp_path / "lib/gharial/agents" / {"x86_64": "x86_64", "aarch64": "arm64"}[os.uname().machine]
    installed.mkdir(parents=True)
    (installed / "gharial").symlink_to(BUILD / "bin/gharial-static")
    assert "Linux_net_rx" in target.run("list", program=tools).stdout


def test_a_host_is_never_an_option(target):
    assert "--ssh takes [USER@]HOST" in run("list", "--ssh=-V", env=target.environment, status=2).stderr
