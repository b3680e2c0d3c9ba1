#!/usr/bin/env bash
# Usage: flash-openocd.sh CONFIGURATION IMAGE
# Writes an ELF image to flash, verifies it and starts it. OPENOCD may name another program, or add options.
set -euo pipefail
# shellcheck source=scripts/usage.bash
source "$(dirname "$0")/usage.bash"
check_usage 2 "$@"

read -ra openocd <<<"${OPENOCD:-openocd}"
# Closed ports let this run beside another OpenOCD, and offer the board to nobody else.
exec "${openocd[@]}" -c 'gdb_port disabled; tcl_port disabled; telnet_port disabled' -f "$1" \
    -c "program {$2} verify reset exit"
