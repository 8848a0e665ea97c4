"""Measures a command's time, and the memory that it and its children hold."""

import contextlib
import statistics
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def seconds(command, environment):
    start = time.perf_counter()
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def spread(values, unit="s"):
    return f"{statistics.median(values):.2f} {unit} ({min(values):.2f} to {max(values):.2f})"


def family(pid):
    yield pid
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in children.read_text().split():
            yield from family(child)


def peak_mib(command, environment, interval=0.01):
    """The most that the process and its children hold at once: (with shared pages counted once, and in each)."""
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peaks = {"Pss:": 0, "Rss:": 0}
    while process.poll() is None:
        with contextlib.suppress(OSError):
            rows = [line.split() for pid in family(process.pid)
                    for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()]
            for name in peaks:
                peaks[name] = max(peaks[name], sum(int(row[1]) for row in rows if row[0] == name) / 1024)
        time.sleep(interval)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command[:3])
    return peaks["Pss:"], peaks["Rss:"]
