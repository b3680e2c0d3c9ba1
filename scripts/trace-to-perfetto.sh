#!/usr/bin/env bash
# Usage: trace-to-perfetto.sh [FILE] >trace.json
# Turns the last event trace in a console log, from FILE or the standard input, into a timeline that
# ui.perfetto.dev opens. Other lines in the log do no harm.
set -euo pipefail
# shellcheck source=scripts/usage.bash
source "$(dirname "$0")/usage.bash"
check_usage 0 "$@"

if (($# > 1)) || [[ ${1:-} == -* ]]; then
    echo "usage: trace-to-perfetto.sh [FILE] >trace.json" >&2
    exit 2
fi
jq --raw-input --null-input --compact-output --from-file "$(dirname "$0")/trace-to-perfetto.jq" "$@"
