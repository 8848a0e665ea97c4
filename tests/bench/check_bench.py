"""Times `kiln check` on many models against Khronos's validator from npm, and against itself on ten times as many.

It reads the corpus in $KILN_SHARED. Exits 1 if a target is missed.
"""

import itertools
import json
import os
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import ROOT, seconds, spread

PROPS = Path(os.environ.get("KILN_SHARED", ROOT.parent / "shared")) / "corpus/models/props"
PEER = ROOT / "build/peers"
RUNS = 5
FASTER = 3
GROWTH = 12


def write_copy(model, number, folder):
    """No two copies have the same bytes. A .gltf gets a buffer of its own, and shares its set's picture."""
    data, stem = model.read_bytes(), f"prop{number}"
    if model.suffix == ".glb":
        data += struct.pack("<I4sI", 4, b"MARK", number)
        return (folder / f"{stem}.glb").write_bytes(data[:8] + struct.pack("<I", len(data)) + data[12:])
    document = json.loads(data)
    shutil.copyfile(model.with_name(document["buffers"][0]["uri"]), folder / f"{stem}.bin")
    document["buffers"][0]["uri"] = f"{stem}.bin"
    (folder / f"{stem}.gltf").write_text(json.dumps(document, indent=4))


def write_library(folder, count):
    for picture in PROPS.glob("k*/**/*.png"):
        (folder / picture.relative_to(PROPS)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(picture, folder / picture.relative_to(PROPS))
    originals = sorted([*PROPS.rglob("*.glb"), *PROPS.rglob("*.gltf")])
    for number, model in zip(range(count), itertools.cycle(originals)):
        (folder / model.parent.name).mkdir(exist_ok=True)
        write_copy(model, number, folder / model.parent.name)
    command = [ROOT / "build/bin/kiln", "check", folder, "--no-cache", "--server", "", "--json"]
    assert json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["stats"]["checked"] == count
    return command


def main():
    if not PROPS.is_dir():
        sys.exit(f"{PROPS} does not exist; set KILN_SHARED")
    subprocess.run(["npm", "install", "--silent", "--prefix", PEER, "gltf-validator@2.0.0-dev.3.10"], check=True)
    environment = os.environ | {"NODE_PATH": str(PEER / "node_modules")}
    with tempfile.TemporaryDirectory() as few, tempfile.TemporaryDirectory() as many:
        commands = [["node", Path(__file__).with_name("khronos_validate.js"), few],
                    write_library(Path(few), 1000), write_library(Path(many), 10000)]
        assert subprocess.run(commands[0], env=environment, check=True, capture_output=True).stdout == b"1000\n"
        times = list(zip(*([seconds(command, environment) for command in commands] for _ in range(RUNS))))
    peer, thousand, ten_thousand = map(statistics.median, times)
    print(f"check    1,000 models take {spread(times[1])}, and gltf-validator {spread(times[0])}: "
          f"{peer / thousand:.1f} times faster (target: {FASTER})")
    print(f"         10,000 take {spread(times[2])}: {ten_thousand / thousand:.1f} times as long (target: {GROWTH})")
    return int(peer / thousand < FASTER or ten_thousand / thousand > GROWTH)


if __name__ == "__main__":
    sys.exit(main())
