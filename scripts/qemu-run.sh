#!/usr/bin/env bash
# Usage: qemu-run.sh NAME LOG QEMU-COMMAND...
# Runs one test or benchmark image and keeps its console output in LOG. Prints one line if it passes, and what
# it said if it does not. An image may spin for QEMU_CPU_SECONDS, or sleep for ten times as long.
set -uo pipefail
# shellcheck source=scripts/usage.bash
source "$(dirname "$0")/usage.bash"
check_usage 3 "$@"

readonly cpu_seconds=${QEMU_CPU_SECONDS:-20}
readonly log_kib=16384
readonly name=$1 log=$2
shift 2

# A limit on processor time catches most hangs soon, yet no load on the machine can trip it.
errors=$( (
    ulimit -S -t "$cpu_seconds" -c 0 -f "$log_kib"
    timeout --foreground --kill-after=5 $((cpu_seconds * 10)) "$@" -serial stdio </dev/null >"$log"
    exit
) 2>&1)
status=$?

count() {
    grep -acE $'@baton\t[0-9]+\t'"($1)"$'\t' "$log"
}

if ((status == 0 && $(count end) == 1 && $(count fail) == 0 && $(count 'pass|skip|row') > 0)); then
    printf 'ok    %-56s %d passed, %d skipped\n' "$name" "$(count 'pass|row')" "$(count skip)"
    exit 0
fi

case $status in
0) problem="it ended without reporting a result" ;;
124 | 137) problem="it hung: no end after $((cpu_seconds * 10)) seconds" ;;
152) problem="it hung: no end after $cpu_seconds seconds of processor time" ;;
127) problem="$1 is not installed; run scripts/setup.sh --all" ;;
*) problem="exit status $status" ;;
esac
said=$(tr -d '\r' <"$log" | tail -n 40 | sed -E 's/@baton\t[0-9]+\t//; s/\t\*[0-9a-f]{8}$//; /^(begin\t|$)/d')
printf '%s\nFAIL  %s: %s\n' "$said${errors:+$'\n'$errors}" "$name" "$problem"
exit 1
