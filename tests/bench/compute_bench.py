"""Shows whether software rendering still needs its own code for what a GPU does in compute shaders.

Exits 1 if the shaders are about as quick, since that code could then go.
"""

import subprocess
import sys

from measure import ROOT

LEAST_GAIN = 1.1


def main():
    gains = []
    for line in subprocess.check_output([ROOT / "build/tests/compute-race"], text=True).splitlines():
        subject, *times = line.split()
        own, shaders = map(float, times)
        gains.append(shaders / own)
        print(f"{subject:8} {own:.0f} ms on the processor, and {shaders:.0f} ms with shaders: {gains[-1]:.2f} times")
    return int(min(gains) < LEAST_GAIN)


if __name__ == "__main__":
    sys.exit(main())
