"""own_races.py REPORT...: cuts ThreadSanitizer's reports down to the races in which Kiln's code made both accesses.

gRPC synchronises with atomics and futexes that the sanitizer cannot see in Debian's build, so all that passes through
it looks like a race. A suppression cannot tell those apart, as every handler's stack has gRPC in it.
"""

import re
import sys
from pathlib import Path

ACCESS = re.compile(r"^  (?:Previous )?(?:atomic )?(?:read|write) of .*\n((?:    .*\n)+)", re.MULTILINE | re.IGNORECASE)
# Frames that only do as their caller says.
GO_BETWEEN = re.compile(r"libtsan|libstdc\+\+|libprotobuf|/include/(c\+\+|google/protobuf)/|generated/kiln/")
# It reacts to a call only after the call has begun, and frees it or stops only after it has ended.
ORDERED_BY_GRPC = re.compile(r"OnWriteDone|OnCancel|::CallOnDone|~GrpcServer")
OWN = re.compile(r"[ /](base|jobs|service|tests)/\S+\.(cc|h):")


def is_own(stack: str) -> bool:
    if ORDERED_BY_GRPC.search(stack):
        return False
    frames = [frame for frame in stack.splitlines() if not GO_BETWEEN.search(frame)]
    return not frames or bool(OWN.search(frames[0]))


def matters(report: str) -> bool:
    return bool(report.strip()) and all(map(is_own, ACCESS.findall(report)))


if __name__ == "__main__":
    for file in map(Path, sys.argv[1:]):
        file.write_text("".join(filter(matters, file.read_text(errors="replace").split("==================\n"))))
