"""Runs Kiln's programs as a user would."""

import base64
import json
import os
import re
import shutil
import signal
import ssl
import struct
import subprocess
import time
import urllib.request
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("KILN_BIN", ROOT / "build/bin"))
MODELS = ROOT / "assets/models"
# Other people's models and Blender's sprites of them, which are too large and too varied in licence to ship.
SHARED = Path(os.environ.get("KILN_SHARED", ROOT.parent / "shared"))
needs_corpus = pytest.mark.skipif(not (SHARED / "corpus").is_dir(), reason="no corpus; set KILN_SHARED")


def needs(program):
    is_wanted = shutil.which(program) or os.environ.get("KILN_REQUIRE_TOOLS")
    return pytest.mark.skipif(not is_wanted, reason=f"no {program}")


def needs_npm(package):
    is_installed = Path(os.environ.get("NODE_PATH", ""), package).is_dir()
    return pytest.mark.skipif(not is_installed and not os.environ.get("KILN_REQUIRE_TOOLS"), reason=f"no {package}")


RECORD = ".kiln-files.json"

# A bake that takes some seconds, and reports progress all the while.
SLOW = [MODELS / "tree.glb", "--frames", "8", "--fit", "7", "--supersample", "8"]


def command(*arguments):
    return [BIN / "kiln", *map(str, arguments)]


def kiln(*arguments, status=0, **options):
    result = subprocess.run(command(*arguments), capture_output=True, text=True, timeout=300, **options)
    assert result.returncode == status, result.stderr
    return result


def report(*arguments, **options):
    return json.loads(kiln(*arguments, "--json", **options).stdout)


def contents(folder):
    """Less the record that delivery keeps."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*")
            if path.is_file() and path.name != RECORD}


def listing(folder):
    """The names in a folder, less that record, in order."""
    return sorted(set(os.listdir(folder)) - {RECORD})


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def write_tile(path, picture=None, material=(), **node):
    """A 1x1 tile on the ground."""
    corners = [(-1, 1), (1, 1), (-1, -1), (1, -1)]
    data = b"".join(struct.pack("<5f", x / 2, 0, z / 2, (x + 1) / 2, (z + 1) / 2) for x, z in corners)
    model = {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "tile", "mesh": 0, **node}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
        "materials": [dict(material)],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2"}],
        "bufferViews": [{"buffer": 0, "byteLength": 80, "byteStride": 20}],
        "buffers": [{"uri": data_uri(data), "byteLength": 80}]}
    if picture:
        model["materials"][0]["pbrMetallicRoughness"] = {"baseColorTexture": {"index": 0}}
        source = {"extensions": {"EXT_texture_webp": {"source": 0}}} if picture.endswith("webp") else {"source": 0}
        model |= {"textures": [source], "images": [{"uri": picture}]}
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(model))
    return Path(path)


def read_glb(path):
    data = Path(path).read_bytes()
    length, = struct.unpack_from("<I", data, 12)
    model = json.loads(data[20:20 + length])

    def values(index):
        accessor = model["accessors"][index]
        view = model["bufferViews"][accessor["bufferView"]]
        return np.frombuffer(data, "<f4", view["byteLength"] // 4, 28 + length + view["byteOffset"]).reshape(
            accessor["count"], -1)
    return model, values


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def process_table():
    """(id, name, parent's id, ticks of processor time) for every live process."""
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            head, _, tail = path.read_text().rpartition(") ")
        except OSError:
            continue
        fields = tail.split()
        if fields and fields[0] != "Z":
            yield int(head.split()[0]), head.partition("(")[2], int(fields[1]), int(fields[11]) + int(fields[12])


def descendants(pid, name):
    table = list(process_table())
    family = {pid}
    for _ in range(3):
        family |= {child for child, _, parent, _ in table if parent in family}
    return [child for child, child_name, _, _ in table if child in family and child_name == name]


def is_alive(pid):
    return any(row[0] == pid for row in process_table())


def make_certificate(*addresses):
    """Writes cert.pem, which signs itself, and key.pem. Returns a daemon's flags for them."""
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc",
                    "-subj", "/CN=kiln", "-addext", "subjectAltName=" + ",".join(f"IP:{each}" for each in addresses),
                    "-keyout", "key.pem", "-out", "cert.pem"], check=True, capture_output=True)
    return ["--tls-cert", "cert.pem", "--tls-key", "key.pem"]


def http_get(url, token=None, trusted=None):
    """The status and the text."""
    secure = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=trusted))
    request = urllib.request.Request(url, headers={"Authorization": f"Bearer {token}"} if token else {})
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({}), secure).open(request) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


class Program:
    """A program in the background, with its output in a file."""

    def __init__(self, log, *arguments, wrapper=()):
        self.log = Path(log)
        with self.log.open("w") as output:
            self.process = subprocess.Popen([*wrapper, *command(*arguments)], stdout=output, stderr=output)
        self.pid = self.process.pid

    def output(self):
        return self.log.read_text()

    def end(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.send_signal(signal.SIGCONT)
        return self.process.wait(30)


class Daemon(Program):
    def __init__(self, log, data, workers, listen="127.0.0.1:0", wrapper=(), flags=()):
        super().__init__(log, "serve", "--data", data, "--workers", workers, "--listen", listen,
                         "--http", "127.0.0.1:0", *flags, wrapper=wrapper)
        self.data = data
        eventually(lambda: "\ndashboard at " in self.output() or self.process.poll() is not None)
        assert self.process.poll() is None, self.output()
        self.address, self.health_url = re.search(r"listening on (.*)\nhealth at (.*)", self.output()).groups()
        self.url = self.health_url.removesuffix("/healthz")

    def kiln(self, *arguments, **options):
        return kiln(*arguments, "--server", self.address, **options)

    def report(self, *arguments, **options):
        return report(*arguments, "--server", self.address, **options)

    def submit(self, *arguments):
        return self.kiln("bake", *arguments, "--detach").stdout.strip()

    def logs(self, job):
        return self.kiln("logs", job).stdout

    def await_midway(self, job):
        eventually(lambda: 0 < self.report("status", job)["progress"] < 1)
