"""own_races.py BUILD_FOLDER: prints the reports of ThreadSanitizer that Kiln must answer for, and fails on any.

gRPC synchronises with atomics and futexes that the sanitizer cannot see in Debian's build, so all that passes through
it looks like a race. A suppression cannot tell those apart, as every handler's stack has gRPC in it. Functions are
named here, since the sanitizer stalls a process for as long as it takes to name them itself.
"""

import functools
import re
import subprocess
import sys
from pathlib import Path

ACCESS = re.compile(r"\n  (?i:(?:previous )?(?:atomic )?(?:read|write)) of .*\n((?:    .*\n)+)")
# Frames that only do as their caller says.
GO_BETWEEN = re.compile(r"libtsan|libstdc\+\+|libprotobuf|/include/(c\+\+|google/protobuf)/|generated/kiln/")
# It cancels a call only after the call has begun, and frees it or stops only after it has ended.
ORDERED_BY_GRPC = re.compile(r"OnCancel|::CallOnDone|~GrpcServer")
OWN = re.compile(r"[ /](base|jobs|service|tests)/\S+\.(cc|h):")
COUNT = re.compile(r"ThreadSanitizer: reported \d+ warnings\n")


def name_frames(texts: list[str], program: Path) -> list[str]:
    """Replaces each address within `program` by its function and line, and those that it was inlined into."""
    frame = re.compile(rf"<null> <null> \({re.escape(program.name)}\+0x0*(\w+)\)")
    addresses = {address for text in texts for address in frame.findall(text)}
    if not addresses:
        return texts
    listing = subprocess.run(["addr2line", "-afipC", "-e", program], input="\n".join(addresses), text=True,
                             stdout=subprocess.PIPE, check=True).stdout
    parts = re.split(r"^0x0*(\w+): ", listing.replace(" (inlined by) ", ""), flags=re.MULTILINE)
    places = {address: "\n       ".join(lines.splitlines()) for address, lines in zip(parts[1::2], parts[2::2])}
    return [frame.sub(lambda found: places[found[1]], text) for text in texts]


@functools.cache
def is_own(stack: str) -> bool:
    if ORDERED_BY_GRPC.search(stack):
        return False
    frames = [frame for frame in stack.splitlines() if not GO_BETWEEN.search(frame)]
    return not frames or bool(OWN.search(frames[0]))


def matters(report: str) -> bool:
    """A race does if Kiln's code made both accesses, and anything else always does."""
    if "WARNING: ThreadSanitizer: data race" not in report:
        return bool(report.strip())
    # Tests kill processes, sometimes in the middle of a report.
    stacks = ACCESS.findall(report[:report.rfind("\n\n") + 1])
    return len(stacks) == 2 and all(map(is_own, stacks))


def main(folder: Path) -> int:
    files = sorted(folder.glob("reports/*"))
    texts = [COUNT.sub("", file.read_text(errors="replace")) for file in files]
    for program in *folder.glob("bin/*"), *folder.glob("tests/*"):
        texts = name_frames(texts, program)
    reports = [(file, report) for file, text in zip(files, texts) for report in text.split("==================\n")
               if report.strip()]
    own = [(file, report) for file, report in reports if matters(report)]
    for file, report in own:
        print(f"== {file}\n{report}")
    print(f"ThreadSanitizer made {len(reports)} reports, and {len(own)} of them count.")
    return 1 if own else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
