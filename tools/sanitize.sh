#!/usr/bin/env bash
# sanitize.sh address|thread [CTEST ARGUMENTS]: runs the tests of build/address or build/thread.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$PWD/build/$1
shift

# Reports go to files, since a task whose process has died is simply tried again.
rm -rf "$folder/reports"
mkdir -m 777 "$folder/reports"
common="log_path=$folder/reports/report:log_exe_name=1:print_suppressions=0"
export KILN_SANITIZED=1
export ASAN_OPTIONS=$common:allocator_may_return_null=1:quarantine_size_mb=32
export UBSAN_OPTIONS=$common:print_stacktrace=1
export TSAN_OPTIONS=$common:exitcode=0:suppressions=$PWD/tests/support/races.txt

status=0
# The sanitizers' fixed addresses clash with the wider randomisation of newer kernels.
setarch -R ctest --test-dir "$folder" --output-on-failure "$@" || status=1
shopt -s nullglob
[[ $folder == */thread ]] && python3 tools/own_races.py "$folder"/reports/*
for report in "$folder"/reports/*; do
  [[ -s $report ]] || continue
  echo "== $report"
  head -n 40 "$report"
  status=1
done
exit $status
