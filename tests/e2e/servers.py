"""Real PostgreSQL and S3 servers for tests. As a program, it runs a command with one of each in its environment."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

NO_S3 = "SeaweedFS's `weed` is not on PATH; with micromamba, `./dev test` installs it"


class Postgres:
    """Listens only on a Unix socket in its own folder."""

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="kiln-postgres-"))
        # It refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.url = f"postgresql:///postgres?host={self.folder}&user=kiln"

    def run(self, program, *arguments):
        # Debian keeps them off PATH.
        path = os.pathsep.join([*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]])
        subprocess.run([shutil.which(program, path=path), "-D", "data", *arguments], cwd=self.folder, user=self.user,
                       check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self.run("pg_ctl", "-w", "-l", "log", "-o", f"-c listen_addresses='' -k {self.folder}", "start")

    def crash(self):
        self.run("pg_ctl", "-w", "-m", "immediate", "stop")

    def __enter__(self):
        self.run("initdb", "-A", "trust", "-N", "-U", "kiln", "-E", "UTF8")
        self.start()
        return self

    def __exit__(self, *_):
        with contextlib.suppress(subprocess.CalledProcessError):
            self.crash()
        shutil.rmtree(self.folder)


def free_ports(count):
    """Each is free on loopback, and so is the one 10,000 above it. They lie below those that the system hands out."""
    ports = []
    for port in range(10_000 + os.getpid() % 1000 * 10, 22_000):
        with socket.socket() as low, socket.socket() as high, contextlib.suppress(OSError):
            low.bind(("127.0.0.1", port))
            high.bind(("127.0.0.1", port + 10_000))
            ports.append(port)
        if len(ports) == count:
            return ports


class Seaweed:
    """On loopback, with the bucket "kiln"."""

    @staticmethod
    def is_wanted():
        """Where it is required, a missing server fails the tests."""
        return bool(shutil.which("weed") or os.environ.get("KILN_REQUIRE_TOOLS"))

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="kiln-seaweed-"))
        master, volume, filer, s3 = free_ports(4)
        self.environment = {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{s3}", "AWS_ACCESS_KEY_ID": "tester",
                            "AWS_SECRET_ACCESS_KEY": os.urandom(16).hex(), "AWS_SESSION_TOKEN": "",
                            "AWS_ENDPOINT_URL_S3": ""}
        keys = {"accessKey": "tester", "secretKey": self.environment["AWS_SECRET_ACCESS_KEY"]}
        (self.folder / "ids.json").write_text(json.dumps({"identities": [
            {"name": "tester", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}]}))
        with (self.folder / "log").open("w") as log:
            self.process = subprocess.Popen(
                ["weed", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-s3",
                 f"-master.port={master}", f"-volume.port={volume}", f"-filer.port={filer}", f"-s3.port={s3}",
                 "-s3.port.iceberg=0", "-s3.config=ids.json", "-master.volumeSizeLimitMB=64", "-volume.max=32",
                 "-volume.preStopSeconds=0"], cwd=self.folder, stdout=log, stderr=log)
        deadline = time.monotonic() + 90
        while not self.create_bucket(master, s3):
            if self.process.poll() is not None or time.monotonic() > deadline:
                log = (self.folder / "log").read_text()
                self.__exit__()
                raise RuntimeError("SeaweedFS did not start:\n" + log[-2000:])
            time.sleep(0.2)
        return self

    def create_bucket(self, master, s3):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", s3)) != 0:
                return False
        done = subprocess.run(["weed", "shell", f"-master=127.0.0.1:{master}"], input="s3.bucket.create -name kiln\n",
                              capture_output=True, text=True, timeout=60)
        return "created bucket" in done.stdout

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.folder)


def main():
    with contextlib.ExitStack() as stack:
        environment = os.environ | {"KILN_TEST_POSTGRES": stack.enter_context(Postgres()).url}
        if Seaweed.is_wanted():
            environment |= stack.enter_context(Seaweed()).environment | {"KILN_TEST_S3": "s3://kiln/"}
        else:
            print("The S3 tests are skipped:", NO_S3, flush=True)
        return subprocess.run(sys.argv[1:], env=environment).returncode


if __name__ == "__main__":
    sys.exit(main())
