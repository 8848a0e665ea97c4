"""doubled_types.py HEADER... fails if two headers define a type of one name in one namespace.

The linker would silently give both types the same inline members, such as their destructor.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path


def types_in(header: Path) -> Iterator[str]:
    """Relies on clang-format's layout, in which only what lies directly in a namespace starts a line."""
    namespaces: list[str] = []
    for line in header.read_text().splitlines():
        if opened := re.match(r"namespace ([\w:]+) \{$", line):
            namespaces.append(opened[1])
        elif line.startswith("}  // namespace "):
            namespaces = namespaces[:-1]
        elif defined := re.match(r"(?:struct|class|enum class|enum) (\w+)( final)?( : .*)? \{", line):
            yield "::".join([*namespaces, defined[1]])


def main(headers: list[str]) -> int:
    homes = defaultdict(list)
    for header in headers:
        for name in types_in(Path(header)):
            homes[name].append(header)
    doubled = {name: places for name, places in homes.items() if len(places) > 1}
    for name, places in doubled.items():
        print(f"{name} is defined in {' and '.join(places)}; rename one")
    return 1 if doubled else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
