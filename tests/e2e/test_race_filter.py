"""tools/own_races.py, on reports that point into a real program."""

import subprocess
import sys
from pathlib import Path

import pytest

from harness import ROOT

BAR = "==================\n"
SOURCES = {"service/queue.cc": "void Own() {}\nvoid OnCancel() {}\nint main() {}", "vendor/rpc.cc": "void Vendor() {}"}


@pytest.fixture
def frames():
    """The unnamed frame of each function in bin/kilnd, and of two libraries."""
    for folder in "service", "vendor", "bin", "reports":
        Path(folder).mkdir()
    for name, text in SOURCES.items():
        Path(name).write_text(text)
    subprocess.run(["c++", "-g1", *SOURCES, "-o", "bin/kilnd"], check=True)
    symbols = subprocess.run(["nm", "-C", "bin/kilnd"], check=True, capture_output=True, text=True).stdout
    places = {line[19:-2]: f"kilnd+{int(line[:16], 16):#x}" for line in symbols.splitlines() if line.endswith("()")}
    return places | {"tsan": "libtsan.so.2+0x5dc76", "grpc": "libgrpc.so.29+0xb0cb"}


def race(frames, first, second):
    stacks = ["".join(f"    #{i} <null> <null> ({frames[name]})\n" for i, name in enumerate(names.split()))
              for names in (first, second)]
    return (f"{BAR}WARNING: ThreadSanitizer: data race (pid=1)\n  Read of size 8 at 0x10 by main thread:\n{stacks[0]}\n"
            f"  Previous write of size 8 at 0x10 by thread T7:\n{stacks[1]}\n"
            f"SUMMARY: ThreadSanitizer: data race\n{BAR}")


def judge(text):
    Path("reports/report.kilnd.1").write_text(text)
    result = subprocess.run([sys.executable, ROOT / "tools/own_races.py", "."], capture_output=True, text=True)
    assert not result.stderr
    return result


def test_a_race_counts_if_kiln_made_both_accesses(frames):
    for first, second, status in [("Own", "Own grpc", 1), ("tsan Own", "Own", 1), ("Own", "tsan grpc Own", 0),
                                  ("Vendor Own", "Own", 0), ("Own OnCancel", "Own", 0)]:
        result = judge(race(frames, first, second) + "ThreadSanitizer: reported 1 warnings\n")
        assert result.returncode == status, (first, second)
        assert ("Own() at" in result.stdout and "service/queue.cc:1\n" in result.stdout) == bool(status)


def test_a_report_that_is_cut_short_counts_only_what_it_shows(frames):
    whole = race(frames, "tsan Own", "tsan Own")
    for end, status in ("    #0", 0), ("  Previous", 0), ("SUMMARY", 1):
        assert judge(whole[:whole.index(end)]).returncode == status, end
    assert judge(whole[:whole.rindex("    #1")]).returncode == 0


def test_any_other_report_counts(frames):
    for other in f"{BAR}WARNING: ThreadSanitizer: double lock of a mutex\n{BAR}", "ERROR: ThreadSanitizer: SEGV\n":
        assert judge(race(frames, "grpc", "grpc") + other).returncode == 1
