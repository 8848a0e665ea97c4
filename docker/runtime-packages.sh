#!/usr/bin/env bash
# Prints the Debian packages whose libraries the named programs link.
set -euo pipefail

objdump -p "$@" | awk '$1 == "NEEDED" { print "*-linux-gnu/" $2 }' | sort -u | xargs dpkg-query -S | cut -d: -f1 | sort -u
