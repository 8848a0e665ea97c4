"""Runs jobs on a Kiln daemon. It needs only the standard library, and learns the kinds of job from the daemon."""

from .client import Client
from .connection import KilnError, UsageError
from .job import Job, Problem
from .progress import Progress, print_progress

__all__ = ["Client", "Job", "KilnError", "Problem", "Progress", "UsageError", "print_progress"]
