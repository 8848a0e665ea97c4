"""`kiln-client KIND ...`, whose flags are those that the daemon describes."""

from __future__ import annotations

import argparse
import glob
import os
import re
import sys
from typing import Any

from .client import Client, is_positional
from .connection import KilnError, UsageError
from .job import Job, advice_on
from .progress import print_progress

DONE, REFUSED, MISUSED, FAILED, INTERRUPTED = 0, 1, 2, 3, 130


def _add_option(parser: argparse.ArgumentParser, option: dict[str, Any]) -> None:
    about: dict[str, Any] = {"dest": option["key"], "help": option["help"].replace("%", "%%")}
    if option["type"] == "TYPE_SWITCH":
        parser.add_argument(option["flag"], action="store_true", **about)
    else:
        about["nargs"] = 2 if option["separator"] == " " else None
        parser.add_argument(option["flag"], action="append" if option["repeated"] else "store",
                            metavar=option["placeholder"].split(" ")[0] or None, **about)


def _parser_of(client: Client) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="kiln-client", description="Runs a job on the daemon at KILN_URL.")
    kinds = parser.add_subparsers(dest="_kind", required=True, metavar="KIND")
    for name, kind in client.kinds.items():
        own = kinds.add_parser(name, help=kind["summary"], description=kind["summary"], allow_abbrev=False)
        subjects = [option for option in kind["options"] if is_positional(option)]
        own.add_argument("_subjects", nargs="*", metavar=" ".join(option["flag"] for option in subjects),
                         help=". ".join(option["help"] for option in subjects).replace("%", "%%"))
        own.add_argument("-o", "--out", dest="_out", default=".", metavar="DIR", help="Where the results go")
        own.add_argument("--send", dest="_files", action="append", default=[], metavar="PATH",
                         help="Also send this file or folder, to which the others refer")
        for option in kind["options"]:
            if not is_positional(option) and option["flag"] != "--out":
                _add_option(own, option)
    return parser


def _with_numbers_joined(words: list[str]) -> list[str]:
    """argparse would take a value such as -40,30 for a flag."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.fullmatch(r"-[\d.]+,.*", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _follow(job: Job, out: str) -> int:
    try:
        job.wait()
    except KeyboardInterrupt:
        job.cancel()
        raise
    written = job.fetch(out, partial=True)
    print(job.report, end="")
    problems = job.problems
    for line in [*problems, *advice_on(problems)]:
        print(line, file=sys.stderr)
    print(f"{job.state}; {len(written)} file{'s' * (len(written) != 1)} in {out}", file=sys.stderr)
    return DONE if job.state == "succeeded" else REFUSED if job.state == "failed" and not job.faulted else FAILED


def main() -> int:
    try:
        # A wrong address should be told of at once, and an outage in the middle of a job waited out.
        options = vars(_parser_of(Client(patience=0)).parse_args(_with_numbers_joined(sys.argv[1:])))
        kind, subjects, out, files = (options.pop(name) for name in ("_kind", "_subjects", "_out", "_files"))
        if os.name == "nt":
            # Its shells leave wildcards to the program.
            subjects = [match for subject in subjects for match in sorted(glob.glob(subject)) or [subject]]
        job = Client(progress=print_progress()).submit(kind, *subjects, files=files, leave_out=out, **options)
        print(f"job {job.id} at {job.url}", file=sys.stderr)
        return _follow(job, out)
    except (KilnError, OSError) as error:
        print(f"kiln-client: {error}", file=sys.stderr)
        return MISUSED if isinstance(error, UsageError) else FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
