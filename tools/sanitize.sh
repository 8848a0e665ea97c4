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
# GCC 12 would search a list of every address that gRPC has seemed to race on, until a daemon did little else.
export TSAN_OPTIONS=$common:suppress_equal_addresses=0:exitcode=0:symbolize=0:suppressions=$PWD/tests/support/races.txt
# Each command would otherwise wait a second as it ends, and a test would miss the job that it means to catch running.
TSAN_OPTIONS+=:atexit_sleep_ms=0

status=0
# The sanitizers' fixed addresses clash with the wider randomisation of newer kernels.
setarch -R ctest --test-dir "$folder" --output-on-failure --parallel 2 "$@" || status=1
if [[ $folder == */thread ]]; then
  python3 tools/own_races.py "$folder" || status=1
  exit $status
fi
shopt -s nullglob
for report in "$folder"/reports/*; do
  [[ -s $report ]] || continue
  echo "== $report"
  head -n 40 "$report"
  status=1
done
exit $status
