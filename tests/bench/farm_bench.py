"""Times the service with 200 simulated workers, beside its bare database. Usage: farm_bench.py [sqlite|postgres]"""

import contextlib
import json
import statistics
import subprocess
import sys
import tempfile

from measure import ROOT

sys.path.insert(0, str(ROOT / "tests/e2e"))
from servers import Postgres  # noqa: E402

RUNS = 3
SHARE = 0.2
# Runs on a shared machine differ by about this much.
NOISE = 1.25


def load(*arguments):
    return json.loads(subprocess.run([ROOT / "build/tests/farm-load", *arguments], check=True,
                                     stdout=subprocess.PIPE).stdout)


@contextlib.contextmanager
def daemon(*flags):
    with subprocess.Popen([ROOT / "build/bin/kiln", "serve", "--workers", "0", "--listen", "127.0.0.1:0",
                           "--max-rate", "1000000", *flags],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


def measure(name, bare, flags):
    """Prints the medians of alternate runs, and returns them with whether they meet their targets."""
    runs = []
    for _ in range(RUNS):
        peer = {f"bare_{key}": value for key, value in load("bare", bare).items()}
        with daemon(*flags) as address:
            runs.append(peer | load("measure", address))
    found = {key: statistics.median(run[key] for run in runs) for key in runs[0]}
    unit = found["bare_commit_ms"] + found["trip_ms"]
    share = found["rate"] / found["bare_rate"]
    print(f"{name}\n  {found['rate']:.0f} tasks a second, and the bare database {found['bare_rate']:.0f}: "
          f"{share:.2f} of it (target: {SHARE})\n"
          f"  a commit takes {found['bare_commit_ms']:.2f} ms, and a round trip {found['trip_ms']:.2f}\n"
          f"  submit to start {found['start_ms']:.2f} ms, and a cache hit {found['hit_ms']:.2f}: "
          f"{found['start_ms'] / unit:.1f} and {found['hit_ms'] / unit:.1f} times those two (target: 10)\n"
          f"  two lists of jobs {found['list_ms']:.2f} ms", flush=True)
    return found, share >= SHARE and max(found["start_ms"], found["hit_ms"]) <= 10 * unit


def bench(name, bare, flags):
    empty, met = measure(name, bare, flags)
    with daemon(*flags) as address:
        load("fill", address)
    full, still_met = measure(f"{name}, with 100,000 finished jobs", bare, flags)
    slowdown = max(empty["rate"] / full["rate"], *(full[key] / empty[key] for key in ("start_ms", "hit_ms", "list_ms")))
    print(f"  the worst of those is {slowdown:.2f} times what it was (target: none beyond noise, {NOISE})")
    return met and still_met and slowdown <= NOISE


def main():
    met = []
    for store in sys.argv[1:] or ["sqlite", "postgres"]:
        with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
            if store == "sqlite":
                met.append(bench("SQLite", f"{folder}/bare.db", ["--data", folder]))
            else:
                met.append(bench("PostgreSQL", postgres.url, ["--database", postgres.url, "--blobs", folder]))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
