"""Times a recording beside ffmpeg encoding it again, whole process against whole process, with no cache."""

import json
import os
import statistics
import subprocess

from measure import ROOT, peak_mib, seconds, spread

KILN = ROOT / "build/bin/kiln"
LOCAL = os.environ | {"KILN_SERVER": ""}


def race(arguments, zoom=3, runs=5):
    """Records 9 s into the working folder. Returns the ratio, the MiB and the job's stats."""
    kiln = [KILN, *arguments, "--record", "ours.mp4", "--zoom", str(zoom), "--no-cache", "--device", "software"]
    peer = ["ffmpeg", "-y", "-i", "ours.mp4", "-c:v", "libx264", "-preset", "veryfast", "again.mp4"]
    print("kiln", *arguments, f"on {len(os.sched_getaffinity(0))} cores", flush=True)
    stats = json.loads(subprocess.check_output([*kiln, "--json"], env=LOCAL, stderr=subprocess.DEVNULL))["stats"]
    ours, theirs = zip(*[(seconds(kiln, LOCAL), seconds(peer, LOCAL)) for _ in range(runs)])
    ratio = statistics.median(ours) / statistics.median(theirs)
    shared_once, summed = peak_mib(kiln, LOCAL)
    print(f"kiln     {spread(ours)}\nffmpeg   {spread(theirs)}\nratio    {ratio:.2f} times as long")
    print(f"memory   {shared_once:.0f} MiB over all processes, or {summed:.0f} counting shared libraries in each")
    return ratio, summed, stats
