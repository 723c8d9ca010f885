"""Sets up test plugins, and drives a recorder that is running."""

import json
import re
import shutil
import subprocess

from harness import GHARIAL, STOCK_PROVIDERS, TEST_PLUGINS, wait_until


def only_plugins(folder, isolation="process", board=None, **providers):
    """Flags that turn the stock providers off and these on. Each is NAME=its entry in the board file, where
    "file" names the test plugin if that is not `scripted`."""
    plugins = folder / "plugins"
    plugins.mkdir(exist_ok=True)
    entries = {name: {"enabled": False} for name in STOCK_PROVIDERS}
    for name, entry in providers.items():
        entries[name] = {"isolation": isolation, **entry}
        file = entries[name].pop("file", "scripted")
        shutil.copy(TEST_PLUGINS / f"{file}.so", plugins / f"{name}.so")
        if file == "scripted":
            entries[name]["options"] = {"name": name, **entry.get("options", {})}
    path = folder / "board.yaml"
    path.write_text(json.dumps({"providers": entries, **(board or {})}, indent=1))
    return ["--board", path, "--plugin-dir", plugins]


def notes(figures, provider):
    return [note["text"] for note in figures["notes"] if note["provider"] == provider]


def ending(figures):
    return figures["end"]["kind"], figures["end"]["cause"], figures["end"]["exit_status"]


def reads_and_emitted(figures, provider):
    """What a scripted provider with report_calls says that it did."""
    match = re.search(r"reads (\d+), emitted (\d+)", " ".join(notes(figures, provider)))
    return int(match[1]), int(match[2])


class Recorder:
    """`gharial record` in the background. Entering it waits until it records."""

    def __init__(self, capture, *arguments, log=None, **options):
        self.log = log or capture.with_suffix(".log")
        command = [str(word) for word in (GHARIAL, "record", "-o", capture, *arguments)]
        with self.log.open("w") as file:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=file, **options)

    def __enter__(self):
        self.await_line("gharial: recording")
        return self

    def __exit__(self, *failure):
        self.process.kill()
        self.process.wait()

    def said(self):
        return self.log.read_text()

    def await_line(self, text):
        wait_until(lambda: text in self.said() or self.process.poll() is not None, repr(text))
        assert text in self.said(), self.said()

    def end(self, signal=None):
        if signal:
            self.process.send_signal(signal)
        assert self.process.wait(60) == 0, self.said()
