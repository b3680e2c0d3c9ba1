#!/usr/bin/env bash
# Usage: run-test.sh NAME COMMAND...
# Runs one test program under a watchdog. Prints one line if it passes, and all its output if it fails.
# The output also goes to the file that TEST_LOG names.
set -uo pipefail
# shellcheck source=scripts/usage.bash
source "$(dirname "$0")/usage.bash"
check_usage 2 "$@"

readonly WATCHDOG_SECONDS=300
name=${1#build/}
shift

started=$SECONDS
output=$(timeout --kill-after=5 "$WATCHDOG_SECONDS" "$@" 2>&1 </dev/null)
status=$?
[[ -z ${TEST_LOG:-} ]] || printf '%s\n' "$output" >"$TEST_LOG"

if ((status == 0)); then
    summary=$(grep -E '^[0-9]+%: Checks|^[0-9]+ scenarios' <<<"$output" | tail -n 1)
    printf 'ok    %-56s %3d s  %s\n' "$name" $((SECONDS - started)) "$summary"
    exit 0
fi
((status != 124)) || output+=$'\n'"no result after $WATCHDOG_SECONDS seconds"
printf '%s\nFAIL  %s (exit status %d)\n' "$output" "$name" "$status"
exit 1
