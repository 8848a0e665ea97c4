#!/usr/bin/env bash
# fuzz.sh TARGET [SECONDS]: fuzzes one reader, and keeps its corpus and its finds in build/fuzz/.
set -euo pipefail
cd "$(dirname "$0")/.."
fuzzer=build/address/tests/fuzzer
folder=build/fuzz
corpus=$folder/${1:-}

KILN_FUZZ_SEEDS=$folder $fuzzer
if [[ -z ${1:-} || ! -d $corpus ]]; then
  echo "Name a reader: $(cd $folder && echo */ | tr -d /)" >&2
  exit 2
fi
# Every word that the readers look for.
git grep -ohE '"[A-Za-z_0-9]{2,40}"' -- formats jobs render/effects | sort -u >$folder/words.txt

export UBSAN_OPTIONS=print_stacktrace=1 ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
setarch -R $fuzzer "$corpus" -max_total_time="${2:-600}" -dict=$folder/words.txt -artifact_prefix="$folder/$1-" \
  -timeout=30 -rss_limit_mb=3072 -malloc_limit_mb=2048 -len_control=0 -print_final_stats=1
