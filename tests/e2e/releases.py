"""What a release leaves in tests/releases/VERSION, for later ones to be held to.

    releases.py VERSION

Writes it with the programs that are built, from the samples in that folder's inputs/. A release's files never change.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from harness import ROOT, Daemon, Program, contents, eventually, kiln
from servers import Postgres

RELEASES = ROOT / "tests/releases"
SAMPLES = RELEASES / "0.1/inputs"
# Or a daemon would tidy a release's jobs away.
KEEP = ["--keep-days", "36500"]


def describe_protos(folder, file):
    subprocess.run(["protoc", "-I", folder, f"--descriptor_set_out={file}", *sorted(Path(folder).rglob("*.proto"))],
                   check=True)
    return Path(file).read_bytes()


def list_commands(*words):
    """Each command's flags, from its help."""
    text = kiln(*words, "--help").stdout.partition("Example:")[0]
    flags = [flag for names in re.findall(r"^  (-\S+)", text, re.MULTILINE) for flag in names.split(",")]
    commands = {" ".join(["kiln", *words]): sorted(flags)}
    for name in re.findall(r"^  ([a-z]+)  ", text.partition("Subcommands:")[2], re.MULTILINE):
        commands |= list_commands(*words, name)
    return commands


def ask(daemon, *arguments):
    """Whatever the exit status, which for some commands is the job's."""
    return subprocess.run([daemon.process.args[0], *arguments, "--server", daemon.address], capture_output=True,
                          text=True, timeout=300).stdout


def recall(daemon, job):
    """All that a user can learn of a job that has ended."""
    status = json.loads(ask(daemon, "status", job, "--json"))
    del status["url"]
    ask(daemon, "fetch", job, "-o", f"fetched/{job}")
    files = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(contents(f"fetched/{job}").items())}
    return {"status": status, "log": ask(daemon, "logs", job), "files": files}


def fill(daemon):
    """Leaves a job of each kind that has succeeded, one of each that waits, and some that went wrong."""
    worker = Program("worker.log", "worker", "--server", daemon.address, "--name", "worker", "--cache-dir", "cache")
    daemon.kiln("run", "inputs/batch.json")
    Path("broken.glb").write_bytes(b"glTF")
    daemon.kiln("bake", "broken.glb", "inputs/models/gem.glb", "-o", "mixed", status=1)
    worker.end()
    eventually(lambda: not daemon.report("workers")["workers"])
    daemon.kiln("cancel", daemon.submit("inputs/models/tile.gltf", "--priority", 3))
    ended = {job["id"]: recall(daemon, job["id"]) for job in daemon.report("jobs")["jobs"]}
    daemon.kiln("run", "inputs/batch.json", "--detach", "--no-cache")
    jobs = daemon.report("jobs")["jobs"]
    return {"jobs": jobs, "ended": ended, "token": daemon.kiln("token", "create", "sample").stdout.strip()}


def pack(archive, *names):
    def anonymous(member):
        member.uid = member.gid = 0
        member.uname = member.gname = ""
        return member

    with tarfile.open(archive, "w:xz") as tar:
        for name in names:
            tar.add(name, filter=anonymous)


def freeze_store(release, name, postgres=None):
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        shutil.copytree(release / "inputs", "inputs")
        flags = ["--database", postgres.url, "--blobs", "blobs"] if postgres else []
        daemon = Daemon("daemon.log", "data", 0, flags=flags)
        try:
            Path("answers.json").write_text(json.dumps(fill(daemon), indent=1))
        finally:
            daemon.end()
        if postgres:
            subprocess.run(["pg_dump", "--no-owner", "-f", "dump.sql", postgres.url], check=True)
        pack(release / f"{name}.tar.xz", "answers.json", *(["dump.sql", "blobs"] if postgres else ["data"]))
        os.chdir(release)
        return sorted(contents(Path(scratch, "inputs/out")))


def main(release):
    if (release / "surface.json").exists():
        sys.exit(f"{release} has been released already")
    os.environ.update(KILN_USER="artist", TZ="UTC")
    describe_protos(ROOT / "protos", release / "protos.pb")
    outputs = freeze_store(release, "sqlite")
    with Postgres() as postgres:
        freeze_store(release, "postgres", postgres)
    commands = {name: " ".join(flags) for name, flags in list_commands().items()}
    (release / "surface.json").write_text(json.dumps({"commands": commands, "outputs": outputs}, indent=1) + "\n")


if __name__ == "__main__":
    main(RELEASES / sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
