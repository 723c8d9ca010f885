import json
import os
import tempfile
from pathlib import Path

import pytest
from harness import SANITIZERS, STOCK_PROVIDERS


@pytest.fixture(scope="session", autouse=True)
def race_logs():
    """The folder for TSan's reports. Many tests kill a process or expect it to fail, so its status cannot tell."""
    if "thread" not in SANITIZERS:
        yield None
        return
    with tempfile.TemporaryDirectory(prefix="races-") as folder:
        os.chmod(folder, 0o1777)  # for tests that change user
        # Plugins that crash on purpose must end as they do without it.
        options = f"log_path={folder}/race handle_segv=0 handle_sigbus=0 atexit_sleep_ms=0"
        Path(folder, "tsan.supp").write_text("signal:libncursesw.so\n")  # its own handler changes errno
        os.environ["TSAN_OPTIONS"] = f"{options} suppressions={folder}/tsan.supp"
        yield Path(folder)


@pytest.fixture(autouse=True)
def no_races(race_logs):
    yield
    reports = []
    for log in race_logs.glob("race.*") if race_logs else ():
        reports.append(log.read_text(errors="replace"))
        log.unlink()
    assert not any(reports), "\n".join(reports)


@pytest.fixture(params=["host", "process"])
def board(request, tmp_path):
    """A board file. A test that takes it runs twice: with the stock providers in the host, and in child processes."""
    path = tmp_path / "isolation.yaml"
    path.write_text(json.dumps({"providers": {name: {"isolation": request.param} for name in STOCK_PROVIDERS}}))
    return path
