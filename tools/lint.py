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
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
# From version 22 it does not search system headers, which takes less than half the time.
CLANG_TIDY = "clang-tidy-22"
CLANG = "clang-22"
# Parsing these takes much of clang-tidy's time. A source gets the ones that it includes precompiled, and no others, so
# that a missing #include still shows.
HEAVY_HEADERS = frozenset("""
    algorithm chrono filesystem functional absl/status/statusor.h fmt/core.h glm/vec2.hpp gmock/gmock.h gtest/gtest.h
    google/protobuf/descriptor.pb.h google/protobuf/message.h""".split())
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


@dataclass(frozen=True)
class Precompiled:
    headers: frozenset[str]
    flags: tuple[str, ...]

    def make(self, folder: Path) -> list[str]:
        """Returns the flags that use it."""
        source, result = folder / "libraries.h", str(folder / "libraries.pch")
        source.write_text("".join(f"#include <{name}>\n" for name in sorted(self.headers)))
        output_of(CLANG, "-xc++-header", "-fpch-instantiate-templates", *self.flags, str(source), "-o", result)
        return ["-include-pch", result]


@dataclass
class Check:
    command: Sequence[str]
    # Every file whose content can change the result.
    reads: Sequence[Path]
    precompiled: Precompiled | None = None

    def record(self) -> Path:
        facts = [version_of(self.command[0]), *self.command, *sorted(digest_of(path) for path in self.reads)]
        return PASSED / hashlib.sha256("\0".join(facts).replace(str(ROOT), "").encode()).hexdigest()

    def run(self, flags: Sequence[str]) -> bool:
        result = subprocess.run([*self.command, *flags], cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                text=True)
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


@functools.cache
def heavy_headers_of(path: Path) -> frozenset[str]:
    return HEAVY_HEADERS.intersection(re.findall(r"^#include <(.+)>", path.read_text(), re.MULTILINE))


def with_includes(source: Path) -> set[Path]:
    found = {source}
    pending = [source]
    while pending:
        new = includes_of(pending.pop()) - found
        found |= new
        pending += new
    return found


def flags_by_source() -> dict[Path, list[str]]:
    """Each source is checked alone and without the build's precompiled header, so that a missing #include shows."""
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
        own_flags = (*flags[ROOT / name], "-Wno-unknown-warning-option", "-Wno-deprecated-declarations")
        files = with_includes(ROOT / name)
        headers = frozenset(header for file in files for header in heavy_headers_of(file))
        yield Check([CLANG_TIDY, "--quiet", name, "--", *own_flags], [*files, ROOT / ".clang-tidy"],
                    Precompiled(headers, own_flags))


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


def in_groups(checks: Sequence[Check]) -> list[list[Check]]:
    """Groups those that can share precompiled headers. The largest come first, so that the cores end together."""
    groups: dict[Precompiled | int, list[Check]] = defaultdict(list)
    for number, check in enumerate(checks):
        groups[check.precompiled or number].append(check)
    return sorted(groups.values(), key=len, reverse=True)


def failures_in(group: Sequence[Check]) -> int:
    shared = group[0].precompiled
    with tempfile.TemporaryDirectory() as folder:
        # Precompiling costs about what it saves two sources.
        flags = shared.make(Path(folder)) if shared and len(group) > 2 else []
        return sum(not check.run(flags) for check in group)


def main() -> int:
    start = time.monotonic()
    PASSED.mkdir(parents=True, exist_ok=True)
    checks = list(all_checks())
    due = [check for check in checks if not check.record().exists()]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = sum(pool.map(failures_in, in_groups(due)))
    print(f"lint: {len(due)} checks run, {len(checks) - len(due)} unchanged, {failures} with problems, "
          f"in {time.monotonic() - start:.0f} s")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
