"""Turns a job's arguments into a command line for the daemon, and the files that they name into its inputs."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .connection import KilnError

# An option as the daemon describes it, with its long flag alone.
Option = dict[str, Any]


def digest_of(file: Path) -> str:
    hasher = hashlib.sha256()
    with file.open("rb") as content:
        while chunk := content.read(1 << 20):
            hasher.update(chunk)
    return hasher.hexdigest()


def path_within(option: Option, value: str) -> slice | None:
    """Returns the part of a value that is an input's path, such as the MODEL of MODEL@NODE."""
    if option["role"].startswith("ROLE_INPUT"):
        return slice(0, len(value))
    if not option["parts"]:
        # It takes one of its choices or a file.
        return slice(0, len(value)) if option["formats"] and value.lower() not in option["choices"] else None
    match = re.fullmatch(option["pattern"] or f"(.+){option['separator']}(.+)", value, re.IGNORECASE)
    for number, part in enumerate(option["parts"], 1):
        if match and match[number] and part["role"].startswith("ROLE_INPUT"):
            return slice(*match.span(number))
    return None


def _files_below(folder: Path, left_out: Path | None) -> Iterator[Path]:
    """Leaves out what is hidden. A link that leads out of the folder is refused, as it might send anything."""
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith(".") and Path(parent, name) != left_out]
        for path in (Path(parent, name) for name in names + folders if not name.startswith(".")):
            if path.is_symlink() and (path.is_dir() or not path.resolve().is_relative_to(folder.resolve())):
                raise KilnError(f"{path} is a link to a folder, or out of its own; copy what it leads to")
            if path.is_file():
                if re.search("[\ud800-\udfff]", str(path)):
                    raise KilnError(f"the name of {ascii(str(path))} is not UTF-8; rename it")
                yield path


def _frames_of(sequence: Path) -> list[Path]:
    """Returns the files that a name such as walk_%04d.png stands for, if it is one."""
    match = re.fullmatch("(.*?)%0?([1-9]?)d(.*)", sequence.name)
    if not match or not sequence.parent.is_dir():
        return []
    digits = int(match[2] or 1)
    frame = rf"{re.escape(match[1])}(\d{{{digits}}}|[1-9]\d{{{digits},}}){re.escape(match[3])}"
    return [file for file in sequence.parent.iterdir() if re.fullmatch(frame, file.name)]


class InputTree:
    """The files at or below some paths. Its root is the deepest folder that holds them all."""

    def __init__(self, paths: Iterable[str | os.PathLike[str]], leave_out: str | os.PathLike[str] | None) -> None:
        left_out = None if leave_out is None else Path(os.path.abspath(leave_out))
        named: list[Path] = []
        for path in (Path(os.path.abspath(path)) for path in paths):
            found = [path] if path.exists() else _frames_of(path)
            if not found:
                raise KilnError(f"{path} does not exist")
            named += found
        try:
            self.root = Path(os.path.commonpath([path.parent for path in named] or [Path.cwd()]))
        except ValueError:
            raise KilnError("a job's files must all be on one drive") from None
        self.files = {self.name_of(file): file
                      for path in named for file in (_files_below(path, left_out) if path.is_dir() else [path])}

    def name_of(self, path: str | Path) -> str:
        return Path(os.path.abspath(path)).relative_to(self.root).as_posix()
