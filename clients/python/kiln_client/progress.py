import sys
from typing import Callable

# It takes a stage, such as "uploading" or "running", and the share of that stage that is done.
Progress = Callable[[str, float], None]


def ignore_progress(stage: str, share: float) -> None:
    pass


def print_progress() -> Progress:
    """Returns a Progress that writes to standard error: one line on a terminal, and else one for each tenth."""
    shown = ("", -1)

    def show(stage: str, share: float) -> None:
        nonlocal shown
        if sys.stderr.isatty():
            print(f"\r{stage:<40.40} {share:4.0%}", end="\n" if share >= 1 else "", file=sys.stderr, flush=True)
        elif shown != (stage, int(10 * share)):
            print(f"{stage} {share:.0%}", file=sys.stderr, flush=True)
        shown = stage, int(10 * share)

    return show
