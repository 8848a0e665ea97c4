"""Writes a man page for kiln and for each of its commands, from their help: man_pages.py KILN FOLDER"""

import gzip
import re
import subprocess
import sys
from pathlib import Path

HEADINGS = {"Positionals:": "ARGUMENTS", "Options:": "OPTIONS", "Subcommands:": "COMMANDS", "Example:": "EXAMPLE"}
# Where the help starts each description.
COLUMN = 32
EXIT_STATUS = "0 when done, 1 if the input was refused, 2 for wrong usage, and 3 if the service or the machine failed."


def escaped(text: str) -> str:
    return "\\&" + text.strip().replace("\\", "\\e").replace("-", "\\-")


def entry(line: str, section: str) -> list[str]:
    if section == "EXAMPLE":
        return [".EX", escaped(line), ".EE"]
    # A long flag has its description on the next line.
    if line.startswith(" " * COLUMN):
        return [escaped(line)]
    is_split = len(line) > COLUMN and line[COLUMN - 1] == " " and line[COLUMN] != " "
    term, description = (line[:COLUMN], line[COLUMN:]) if is_split else (line, "")
    name = escaped(term.replace(" REQUIRED", ""))
    return [".TP", f"\\fB{name}\\fR", *([escaped(description)] if description else [])]


def page(name: str, help_text: str, version: str, others: list[str]) -> str:
    summary, usage, *rest = [line for line in help_text.splitlines() if line.strip()]
    lines = [f'.TH {name.upper()} 1 "" "Kiln {version}"', ".SH NAME", f"{name} \\- {summary.rstrip('.')}",
             ".SH SYNOPSIS", escaped(usage.removeprefix("Usage: "))]
    section = ""
    for line in rest:
        section = HEADINGS.get(line, section)
        lines += [f".SH {section}"] if line in HEADINGS else entry(line, section)
    return "\n".join([*lines, ".SH EXIT STATUS", EXIT_STATUS, ".SH SEE ALSO",
                      ", ".join(f"\\fB{other}\\fR(1)" for other in others), ""])


def main(kiln: str, folder: Path) -> None:
    def ask(*arguments: str) -> str:
        return subprocess.check_output([kiln, *arguments], text=True)

    version = ask("--version").split()[1]
    commands = re.findall(r"^  ([a-z]+)  ", ask("--help"), re.MULTILINE)
    pages = {"kiln": page("kiln", ask("--help"), version, [f"kiln-{command}" for command in commands])}
    pages |= {f"kiln-{command}": page(f"kiln-{command}", ask(command, "--help"), version, ["kiln"])
              for command in commands}
    pages |= {"kilnd": ".so man1/kiln-serve.1\n", "kiln-job": ".so man1/kiln.1\n"}
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in pages.items():
        (folder / f"{name}.1.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
