"""Runs mixed jobs over two daemons and four workers while breaking them, and checks that each ends once, and right.

As root, all of it runs in a network namespace, and two workers each have their own, with no view of the others' files.
"""

import argparse
import collections
import concurrent.futures
import contextlib
import itertools
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import MODELS, Program, command, contents, eventually, kiln, make_certificate, report
from servers import Postgres, Seaweed, free_ports

CLIENTS = 8
TINY = ["--size", "96x64", "--zoom", 1]
RECIPES = [
    *(["bake", MODELS / f"{name}.glb", "--frames", frames] for name in ("wall", "barrel", "tree") for frames in (1, 4)),
    ["bake", *sorted(MODELS.glob("*.glb"))], ["views", MODELS / "tree.glb", "--views", 4, "--size", 32],
    ["terrain", "land.json"], ["survey", MODELS / "barrel.glb"], ["gallery", "cleave", *TINY, "--seconds", 0.5],
    ["vfx", "react_freeze", *TINY, "--seconds", 1.5, "--part-seconds", 0.5]]
# What a worker that shares nothing does before it starts, given the folder to hide and the certificate.
ISOLATE = 'mount -t tmpfs tmpfs "$1" && cd "$1" && echo "$2" >cert.pem && shift 2 && exec "$@"'


def shell(line):
    subprocess.run(line.split(), check=True)


class Member:
    """A daemon or a worker, which is started again after each death."""

    def __init__(self, name, arguments, wrapper=()):
        self.name, self.arguments, self.wrapper, self.lives = name, arguments, wrapper, 0
        self.start()

    def start(self):
        self.lives += 1
        self.program = Program(f"{self.name}.{self.lives}.log", *self.arguments, wrapper=self.wrapper)

    def signal(self, number):
        self.program.process.send_signal(number)

    def revive(self):
        if self.program.process.poll() is not None:
            self.start()


class Farm:
    def __init__(self, stack, isolated):
        self.postgres = stack.enter_context(Postgres())
        secrets = stack.enter_context(Seaweed()).environment if Seaweed.is_wanted() else {}
        self.blobs = "s3://kiln/storm" if secrets else "blobs"
        self.links = [1, 2] if isolated else []
        self.dealt = collections.Counter()
        tokens = {role: kiln("token", "create", role, "--role", role, "--database", self.postgres.url).stdout.strip()
                  for role in ("client", "worker")}
        tls = make_certificate("127.0.0.1", "10.77.1.1", "10.77.2.1")
        self.ports = free_ports(2)
        os.environ.update(KILN_TOKEN=tokens["client"], KILN_TLS_CA="cert.pem", KILN_SERVER=self.servers("127.0.0.1"))
        self.daemons = [Member(f"daemon{port}", [
            "serve", "--database", self.postgres.url, "--blobs", self.blobs, "--data", f"data{port}", "--workers", 0,
            *tls,
            "--listen", f"{'0.0.0.0' if isolated else '127.0.0.1'}:{port}", "--http", "127.0.0.1:0"],
            ["env", *map("=".join, secrets.items())]) for port in self.ports]
        self.workers = [self.new_worker(stack, number, tokens["worker"]) for number in range(1, 5)]
        stack.callback(lambda: [member.program.end(signal.SIGKILL) for member in self.daemons + self.workers])
        eventually(lambda: all("listening" in daemon.program.output() for daemon in self.daemons), 120)

    def servers(self, host):
        return ",".join(f"{host}:{port}" for port in self.ports)

    def new_worker(self, stack, number, token):
        wrapper, host = ["env", f"KILN_TOKEN={token}"], "127.0.0.1"
        if number in self.links:
            holder = subprocess.Popen(["unshare", "-n", "sh", "-c", "echo; exec cat"], stdin=subprocess.PIPE,
                                      stdout=subprocess.PIPE)
            stack.enter_context(holder).stdout.readline()
            inside, host = f"nsenter -t {holder.pid} -n", f"10.77.{number}.1"
            for line in (f"ip link add link{number} type veth peer name eth0 netns {holder.pid}",
                         f"ip address add {host}/24 dev link{number}", f"ip link set link{number} up",
                         f"{inside} ip address add 10.77.{number}.2/24 dev eth0", f"{inside} ip link set eth0 up"):
                shell(line)
            wrapper += [*inside.split(), "unshare", "-m", "sh", "-c", ISOLATE, "sh", os.getcwd(),
                        Path("cert.pem").read_text()]
        return Member(f"worker{number}", ["worker", "--server", self.servers(host), "--threads", 1, "--cache-dir",
                                          f"cache{number}"], wrapper)

    def faults(self, chance):
        """By name: what breaks something, what mends it, and the seconds between."""
        worker, daemon = chance.choice(self.workers), chance.choice(self.daemons)
        link = f"ip link set link{chance.choice([1, 2])}"
        faults = {
            "worker killed": (lambda: worker.signal(signal.SIGKILL), worker.revive, 1),
            "worker paused": (lambda: worker.signal(signal.SIGSTOP), lambda: worker.signal(signal.SIGCONT), 7),
            "daemon killed": (lambda: daemon.signal(signal.SIGKILL), daemon.revive, 2),
            "daemon paused": (lambda: daemon.signal(signal.SIGSTOP), lambda: daemon.signal(signal.SIGCONT), 3),
            "PostgreSQL crashed": (self.postgres.crash, self.postgres.start, 0.5)}
        return faults | ({"link cut": (lambda: shell(f"{link} down"), lambda: shell(f"{link} up"), 7)}
                         if self.links else {})

    def suffer(self, chance, is_over):
        """Goes through every kind of fault at least once. A long one overlaps the next."""
        repairs = []
        while not self.dealt or not is_over():
            for name in chance.sample(list(self.faults(chance)), len(self.faults(chance))):
                harm, mend, seconds = self.faults(chance)[name]
                harm()
                self.dealt[name] += 1
                repairs.append((time.monotonic() + seconds, mend))
                for _ in range(chance.randrange(20, 40)):
                    time.sleep(0.1)
                    for repair in [each for each in repairs if each[0] <= time.monotonic()]:
                        repairs.remove(repair)
                        repair[1]()
        # A daemon that starts while PostgreSQL is down ends at once, as its supervisor would find.
        for mend in [mend for _, mend in repairs] + [member.revive for member in self.daemons]:
            mend()


def submit(recipe, use_cache):
    """The job's id. A client may be turned away in an outage, and then tries again."""
    line = command(*recipe, "--detach", *([] if use_cache else ["--no-cache"]))
    while (done := subprocess.run(line, capture_output=True, text=True)).returncode != 0:
        assert done.returncode == 3, done.stderr
        time.sleep(0.2)
    return done.stdout.strip()


def follow(number, recipe, use_cache, wanted):
    job = submit(recipe, use_cache)
    while (done := subprocess.run(command("fetch", job, "-o", f"out/{number}"), capture_output=True,
                                  text=True)).returncode != 0:
        assert "unavailable" in done.stderr or "no daemon" in done.stderr, f"job {job}: {done.stderr}"
    assert contents(f"out/{number}") == wanted, f"job {job} has the wrong files"
    shutil.rmtree(f"out/{number}")
    return job


def keep_busy(numbers, seed, is_enough):
    """One client's jobs, each after the last has come back."""
    jobs = []
    while not is_enough(number := next(numbers)):
        chance = random.Random(f"{seed}/{number}")
        pick = chance.randrange(len(RECIPES))
        jobs.append(follow(number, RECIPES[pick], chance.random() < 0.2, contents(f"wanted/{pick}")))
    return jobs


def audit(job):
    """Returns how many of its attempts were lost."""
    lines = [line.split(" ", 1)[1] for line in kiln("logs", job).stdout.splitlines()]
    assert [line for line in lines
            if re.fullmatch("job (succeeded|failed|cancelled)", line)] == ["job succeeded"], lines
    ends = collections.Counter(match[1] for line in lines
                               if (match := re.match("(.*): (succeeded$|found in the cache)", line)))
    assert set(ends.values()) == {1} and len(ends) == report("status", job)["stats"]["tasks"] + 1, lines
    return sum("will be retried" in line for line in lines)


def weather(jobs, faults, seed, isolated):
    Path("land.json").write_text('{"vertices_per_side": 129}')
    for number, recipe in enumerate(RECIPES):
        kiln(*recipe, "-o", f"wanted/{number}", "--cache-dir", "cache", "--server", "")
    with contextlib.ExitStack() as stack:
        clients = stack.enter_context(concurrent.futures.ThreadPoolExecutor(CLIENTS))
        farm = Farm(stack, isolated)
        stack.callback(clients.shutdown, wait=False, cancel_futures=True)
        numbers = itertools.count()
        runs = [clients.submit(keep_busy, numbers, seed, lambda number: number >= jobs and farm.dealt.total() >= faults)
                for _ in range(CLIENTS)]
        farm.suffer(random.Random(seed), lambda: all(run.done() for run in runs))
        followed = [job for run in runs for job in run.result()]
        assert len(set(followed)) == len(followed) >= jobs
        # With those that were accepted although their clients never heard so.
        accepted = [job["id"] for job in report("jobs", "--limit", 10 * len(followed))["jobs"]]
        assert set(followed) <= set(accepted)
        list(clients.map(lambda job: kiln("wait", job), accepted))
        lost = sum(clients.map(audit, accepted))
    print(f"{len(accepted)} jobs each ended once, with {lost} attempts retried, on {farm.blobs}, "
          f"through {farm.dealt.total()} faults: {dict(farm.dealt)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=500, help="At least this many")
    parser.add_argument("--faults", type=int, default=0, help="Keep submitting until this many have been dealt")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.isolated:
        shell("ip link set lo up")
    elif os.geteuid() == 0 and subprocess.run(["unshare", "-nm", "true"]).returncode == 0:
        os.execvp("unshare", ["unshare", "-n", sys.executable, "-B", *sys.argv, "--isolated"])
    else:
        print("There are no network namespaces here, so no link is cut.")
    with tempfile.TemporaryDirectory(prefix="kiln-storm-") as folder:
        os.chdir(folder)
        weather(arguments.jobs, arguments.faults, arguments.seed, arguments.isolated)


if __name__ == "__main__":
    main()
