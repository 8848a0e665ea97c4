from __future__ import annotations

import os
import tempfile
import time
import urllib.parse
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from .connection import Connection, KilnError
from .inputs import digest_of
from .progress import Progress

TRANSFERS_AT_ONCE = 4


@dataclass(frozen=True)
class Problem:
    severity: str
    code: str
    file: str
    where: str
    message: str

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.file, self.where, self.severity, f"{self.message} [{self.code}]"]))


def advice_on(problems: Sequence[Problem]) -> list[str]:
    """The daemon cannot tell a file that does not exist from one that was not sent."""
    is_missing = any(problem.code == "missing-file" for problem in problems)
    return ["only what you name is sent; name the files that it refers to with --send or files="] if is_missing else []


def _target_of(folder: Path, name: str) -> Path:
    # A name that is plain on the daemon may be a path or a device on Windows.
    target = folder.joinpath(*PurePosixPath(name).parts)
    is_foreign = os.name == "nt" and any(letter in name for letter in '\\:*?"<>|')
    if is_foreign or ".." in target.relative_to(folder).parts:
        raise KilnError(f"{name} cannot be the name of a file here")
    return target


class Job:
    def __init__(self, connection: Connection, status: dict[str, Any], progress: Progress,
                 sources: Sequence[Path] = ()) -> None:
        self._connection = connection
        self._status = status
        self._progress = progress
        self._sources = sources
        self.id: str = status["id"]
        self.url: str = status["url"]

    @property
    def state(self) -> str:
        """As last seen: queued, running, succeeded, failed or cancelled."""
        return str(self._status["state"]).removeprefix("JOB_STATE_").lower()

    @property
    def faulted(self) -> bool:
        """Whether it failed through a machine's fault, and not its input's."""
        return bool(self._status["faulted"])

    @property
    def problems(self) -> list[Problem]:
        return [Problem(each["severity"].removeprefix("SEVERITY_").lower(), each["code"], each["file"], each["where"],
                        each["message"]) for each in self._results()["problems"]]

    @property
    def report(self) -> str:
        return "".join(self._results()["reports"])

    def wait(self, timeout: float | None = None) -> Job:
        """Returns once the job has finished, however it did. At the timeout it raises, and the job goes on."""
        start = time.monotonic()
        while self.state in ("queued", "running"):
            if timeout is not None and time.monotonic() - start > timeout:
                raise KilnError(f"job {self.id} is still {self.state}")
            self._status = self._connection.call(f"jobs/{self.id}/end")
            reason = self._status["waiting_for"]
            self._progress(f"waiting for {reason}" if reason else self.state, self._status["progress"])
        return self

    def cancel(self) -> None:
        self._status = self._connection.call(f"jobs/{self.id}/cancel", {})

    def fetch(self, folder: str | os.PathLike[str], *, partial: bool = False) -> list[Path]:
        """Waits for the job, writes its files below a folder, and returns their paths. Unless `partial`, a job that
        did not succeed raises. Nothing is written until all has arrived, and no input is ever replaced."""
        if self.wait().state != "succeeded" and not partial:
            errors = [problem for problem in self.problems if problem.severity == "error"]
            raise KilnError("\n".join([f"job {self.id} {self.state}", *map(str, errors), *advice_on(errors)]))
        folder = Path(folder)
        results = self._results()
        wanted = {_target_of(folder, file["path"]): file for file in results["files"]}
        present = {target: digest_of(target) for target in wanted if target.exists()}
        changed = {target: file for target, file in wanted.items() if present.get(target) != file["blob"]["sha256"]}
        self._refuse_losses({target: present[target] for target in changed if target in present}, wanted, results)
        if changed:
            self._download(changed, folder)
        return list(wanted)

    def _refuse_losses(self, replaced: dict[Path, str], wanted: dict[Path, Any], results: dict[str, Any]) -> None:
        # A job that was submitted elsewhere knows its inputs only by their names and contents.
        inputs = {(PurePosixPath(file["path"]).name, file["blob"]["sha256"])
                  for file in results["inputs"] if "blob" in file}
        sources = {source.resolve() for source in self._sources}
        editable = {path for file_set in results["file_sets"] for path in file_set["editable"]}
        for target, digest in replaced.items():
            if target.resolve() in sources or (target.name, digest) in inputs:
                raise KilnError(f"{target} is one of the job's inputs; fetch the results into another folder")
            if wanted[target]["path"] in editable:
                raise KilnError(f"{target} may have been edited; move it away to get a new one")

    def _download(self, files: dict[Path, Any], folder: Path) -> None:
        ticket = self._connection.call(f"jobs/{self.id}/ticket")["ticket"]
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".kiln-", dir=folder) as staging:
            staged = {target: Path(staging, str(number)) for number, target in enumerate(files)}

            def download(target: Path) -> None:
                name, blob = files[target]["path"], files[target]["blob"]
                self._connection.download(f"files/{ticket}/{urllib.parse.quote(name)}", staged[target],
                                          int(blob["size_bytes"]))
                if digest_of(staged[target]) != blob["sha256"]:
                    raise KilnError(f"{name} arrived damaged")

            with ThreadPoolExecutor(TRANSFERS_AT_ONCE) as pool:
                for count, _ in enumerate(pool.map(download, files), 1):
                    self._progress("downloading", count / len(files))
            for target in files:
                target.parent.mkdir(parents=True, exist_ok=True)
            for target, copy in staged.items():
                copy.replace(target)

    def _results(self) -> dict[str, Any]:
        pages: list[dict[str, Any]] = []
        while not pages or pages[-1]["next_page_token"]:
            token = pages[-1]["next_page_token"] if pages else ""
            pages.append(self._connection.call(f"jobs/{self.id}/results?with_inputs=true&page_token={token}"))
        return {name: [each for page in pages for each in page[name]]
                for name in ("files", "inputs", "problems", "reports", "file_sets")}
