"""Watches how much memory a command and its children hold."""

import contextlib
import subprocess
import time
from pathlib import Path


def family(pid):
    yield pid
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in children.read_text().split():
            yield from family(child)


def peak_mib(command, environment):
    """The most that the process and its children hold at once: (with shared pages counted once, and in each)."""
    process = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
    peaks = {"Pss:": 0, "Rss:": 0}
    while process.poll() is None:
        with contextlib.suppress(OSError):
            rows = [line.split() for pid in family(process.pid)
                    for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()]
            for name in peaks:
                peaks[name] = max(peaks[name], sum(int(row[1]) for row in rows if row[0] == name) / 1024)
        time.sleep(0.01)
    return peaks["Pss:"], peaks["Rss:"]
