from __future__ import annotations

import getpass
import os
import re
import uuid
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, Union

from .connection import Connection, KilnError, UsageError
from .inputs import InputTree, Option, digest_of, path_within
from .job import TRANSFERS_AT_ONCE, Job
from .progress import Progress, ignore_progress

StrPath = Union[str, "os.PathLike[str]"]
Value = Union[StrPath, bool, float]

DEFAULT_URL = "http://127.0.0.1:7481"


def is_positional(option: Option) -> bool:
    return not option["flag"].startswith("-")


def _texts_of(option: Option, value: Value | Sequence[Value] | None) -> list[str]:
    if value is None or value is False:
        return []
    if isinstance(value, bool):
        return ["true"]
    if isinstance(value, (str, os.PathLike, int, float)):
        return [os.fspath(value) if isinstance(value, os.PathLike) else str(value)]
    if isinstance(value, Mapping):
        raise UsageError(f"{option['flag']} takes what is typed after it, such as \"{option['placeholder']}\"")
    texts = [text for each in value for text in _texts_of(option, each)]
    # An option that is no list takes a pair, such as a size.
    if option["repeated"] or (option["separator"] and len(texts) == 2):
        return texts if option["repeated"] else [option["separator"].join(texts)]
    raise UsageError(f"{option['flag']} takes one value")


def _token_of_environment() -> str:
    file = os.environ.get("KILN_TOKEN_FILE")
    return (Path(file).read_text("utf-8-sig") if file else os.environ.get("KILN_TOKEN", "")).strip()


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        # A container's user may have no name.
        return ""


class Client:
    """A daemon, by the address of its dashboard. The defaults are KILN_URL, KILN_TOKEN or KILN_TOKEN_FILE, and
    KILN_TLS_CA. A request is tried again for `patience` seconds while the daemon is away or busy."""

    def __init__(self, url: str | None = None, *, token: str | None = None, ca_file: str | None = None,
                 progress: Progress = ignore_progress, patience: float = 60) -> None:
        self.progress = progress
        self._connection = Connection(url or os.environ.get("KILN_URL") or DEFAULT_URL,
                                      _token_of_environment() if token is None else token,
                                      ca_file or os.environ.get("KILN_TLS_CA") or None, patience)

    @cached_property
    def kinds(self) -> dict[str, dict[str, Any]]:
        """Each kind of job by its name, with its `summary`, and the `options` that this client can give."""
        listing = self._connection.call("kinds")
        shared = [option for option in listing["common_options"] if option["role"] == "ROLE_NONE"]
        return {kind["name"]: kind | {"options": [
            option | {"flag": option["flag"].split(",")[-1]} for option in kind["options"] + shared
            if option["flag"] and not option["terminal_only"]]} for kind in listing["kinds"]}

    def job(self, job_id: str) -> Job:
        return Job(self._connection, self._connection.call(f"jobs/{job_id}"), self.progress)

    def submit(self, kind: str, /, *subjects: Value, files: Iterable[StrPath] | StrPath | None = None,
               leave_out: StrPath | None = None, **options: Value | Sequence[Value] | None) -> Job:
        """Queues a job. `subjects` are its positional arguments, and `options` its flags by their keys, as in
        batch.json. The files and folders that those name are sent, with `files`: what the others refer to.
        `leave_out` is a folder within those that is not sent, such as that of earlier results."""
        arguments = self._arguments_of(kind, subjects, options)
        parts = [path_within(option, text) for option, text in arguments]
        others = [files] if isinstance(files, (str, os.PathLike)) else list(files or ())
        tree = InputTree([text[part] for (_, text), part in zip(arguments, parts) if part] + others, leave_out)
        typed = [{"flag": option["flag"],
                  "value": text[:part.start] + tree.name_of(text[part]) + text[part.stop:] if part else text}
                 for (option, text), part in zip(arguments, parts)]
        request = {"command": {"kind": kind, "arguments": typed}, "inputs": self._upload(tree),
                   "title": ", ".join(Path(str(subject)).name for subject in subjects[:2]),
                   "owner": _login_name(), "idempotency_key": uuid.uuid4().hex}
        return Job(self._connection, self._connection.call("jobs", request), self.progress, list(tree.files.values()))

    def _arguments_of(self, kind: str, subjects: Sequence[Value], given: dict[str, Any]) -> list[tuple[Option, str]]:
        if kind not in self.kinds:
            raise UsageError(f"{kind} is not a kind of job; choose from {', '.join(self.kinds)}")
        arguments: list[tuple[Option, str]] = []
        if "out" in given:
            raise UsageError("give the folder for the results to Job.fetch, and not as `out`")
        given = dict(given)
        for option in self.kinds[kind]["options"]:
            value: Value | Sequence[Value] | None
            if is_positional(option) and option["repeated"]:
                value, subjects = subjects, []
            elif is_positional(option):
                value, subjects = subjects[0] if subjects else None, subjects[1:]
            else:
                value = given.pop(option["key"], None)
                value = given.pop(option["flag"][2:].replace("-", "_"), value)
            # The daemon only needs to know that files are wanted, as Job.fetch says where they go.
            if option["flag"] == "--out" and option["role"] == "ROLE_OUTPUT_FOLDER":
                value = "out"
            arguments += [(option, text) for text in _texts_of(option, value)]
        if subjects or given:
            raise UsageError(f"{kind} does not take {', '.join(map(str, [*subjects, *given]))}")
        return arguments

    def _upload(self, tree: InputTree) -> list[dict[str, Any]]:
        """Sends those of the files that the daemon lacks, and returns the job's inputs."""
        blobs = {name: {"sha256": digest_of(file), "size_bytes": file.stat().st_size}
                 for name, file in tree.files.items()}
        files = {blobs[name]["sha256"]: file for name, file in tree.files.items()}
        try:
            missing = self._connection.call("blobs/missing", {"blobs": list(blobs.values())})["missing"]
        except KilnError as error:
            # The daemon knows a file that is too large only by its digest.
            raise KilnError(re.sub("[0-9a-f]{64}", lambda digest: str(files.get(digest[0])), str(error))) from None
        sizes = {blob["sha256"]: int(blob["size_bytes"]) + 1 for blob in missing}

        def send(digest: str) -> int:
            if self._connection.upload(files[digest]) != digest:
                raise KilnError(f"{files[digest]} changed while it was being sent")
            return sizes[digest]

        sent, total = 0, sum(sizes.values())
        with ThreadPoolExecutor(TRANSFERS_AT_ONCE) as pool:
            for size in pool.map(send, sizes):
                sent += size
                self.progress("uploading", sent / total)
        return [{"path": name, "blob": blob} for name, blob in sorted(blobs.items())]
