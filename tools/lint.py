"""Runs every linter over the project's files. It needs a finished build, for its flags and generated headers.

A check is skipped when it has passed before with the same tool, settings, file and included files. Those records
live in the user's cache folder and hold no path of the checkout, so a fresh clone profits too.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
# From version 22 it does not search system headers, which takes less than half the time.
CLANG_TIDY = "clang-tidy-22"
# `./dev` installs these from npm, as Debian's are too old.
TSC, ESLINT = (str(Path(os.environ.get("NODE_PATH", "node_modules"), ".bin", name)) for name in ("tsc", "eslint"))
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kiln-lint"


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


@functools.cache
def version_of(tool: str) -> str:
    # clang-tidy also names the processor, which has no bearing on its findings.
    return re.sub(r".*Host CPU.*", "", output_of(tool, "--version"))


@functools.cache
def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@dataclass
class Check:
    command: Sequence[str]
    # Every file whose content can change the result.
    reads: Sequence[Path]

    def record(self) -> Path:
        facts = [version_of(self.command[0]), *self.command, *sorted(digest_of(path) for path in self.reads)]
        return PASSED / hashlib.sha256("\0".join(facts).replace(str(ROOT), "").encode()).hexdigest()

    def run(self) -> bool:
        result = subprocess.run(self.command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if result.returncode == 0:
            self.record().touch()
        else:
            print(f"{self.command[0]} found problems:\n{result.stdout}", flush=True)
        return result.returncode == 0


def project_files(*patterns: str) -> list[str]:
    listed = output_of("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *patterns)
    return [name for name in listed.split("\0") if (ROOT / name).is_file()]


def paths(*names: str) -> list[Path]:
    return [ROOT / name for name in names]


@functools.cache
def includes_of(path: Path) -> frozenset[Path]:
    """The project's own files, generated ones too, that this one names in an #include."""
    names = re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)
    return frozenset(folder / name for name in names for folder in (ROOT, BUILD / "generated")
                     if (folder / name).is_file())


def with_includes(source: Path) -> set[Path]:
    found = {source}
    pending = [source]
    while pending:
        new = includes_of(pending.pop()) - found
        found |= new
        pending += new
    return found


def flags_by_source() -> dict[Path, list[str]]:
    """Each source is checked alone and without the precompiled header, so that a missing #include shows."""
    flags: dict[Path, list[str]] = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        words = shlex.split(re.sub(r" -Winvalid-pch -include \S+", "", entry["command"]))
        members = re.findall(r'#include "(.+)"', file.read_text()) if file.parent.name == "Unity" else [file]
        flags |= {Path(os.path.normpath(member)): words[1:words.index("-o")] for member in members}
    return flags


def clang_tidy_checks() -> Iterator[Check]:
    flags = flags_by_source()
    for name in project_files("*.cc"):
        if ROOT / name not in flags:
            sys.exit(f"{name} is in no CMake target")
        # Clang finds a deprecated call within libstdc++ 12's stable_sort. GCC still reports ours.
        quiet = ["-Wno-unknown-warning-option", "-Wno-deprecated-declarations"]
        yield Check([CLANG_TIDY, "--quiet", name, "--", *flags[ROOT / name], *quiet],
                    [*with_includes(ROOT / name), ROOT / ".clang-tidy"])


def shader_checks() -> Iterator[Check]:
    """Each shader with none of its features, and with all. The validator gets a copy with its includes filled in."""
    for name in project_files("*.vert", "*.frag", "*.comp"):
        source = re.sub(r'#include "(.+)"', lambda match: (ROOT / "shaders" / match[1]).read_text(),
                        (ROOT / name).read_text())
        copy = BUILD / "lint" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(source)
        yield Check(["glslangValidator", str(copy)], [copy])
        if features := sorted(set(re.findall(r"#ifdef (\w+)", source))):
            yield Check(["glslangValidator", "-l", *(f"-D{feature}" for feature in features), str(copy)], [copy])


def all_checks() -> Iterator[Check]:
    for name in project_files("*.cc", "*.h"):
        yield Check(["clang-format", "--dry-run", "--Werror", name], paths(name, ".clang-format"))
    for name in project_files("*.sh", "*.bash", "dev", ".ci/run"):
        yield Check(["shellcheck", name], paths(name))
    headers = project_files("*.h")
    yield Check([sys.executable, "tools/doubled_types.py", *headers], paths("tools/doubled_types.py", *headers))
    scripts = project_files("*.js")
    yield Check([ESLINT, "--config", "tools/eslint.config.js", *scripts], paths(*scripts))
    yield Check([TSC, "--project", "runtime/web"], paths(*project_files("runtime/web")))
    yield Check([TSC, "--project", "service/web"],
                paths(*project_files("runtime/web", "service/web/*.js*", "service/web/*.ts", "assets/pages")))
    python = project_files("*.py")
    yield Check(["flake8", *python], paths(*python, "setup.cfg"))
    typed = [name for name in python if not name.startswith("tests/")]
    yield Check(["mypy", *typed], paths(*typed, "setup.cfg"))
    yield from shader_checks()
    yield from clang_tidy_checks()


def main() -> int:
    start = time.monotonic()
    PASSED.mkdir(parents=True, exist_ok=True)
    checks = list(all_checks())
    due = [check for check in checks if not check.record().exists()]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(Check.run, due)).count(False)
    print(f"lint: {len(due)} checks run, {len(checks) - len(due)} unchanged, {failures} with problems, "
          f"in {time.monotonic() - start:.0f} s")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
