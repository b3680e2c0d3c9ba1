#!/usr/bin/env bash
# Usage: QEMU='command without a console' qemu-gdb.sh ELF [GDB-OPTION...]
# Starts QEMU halted, and GDB with baton's commands. They talk over a socket that only this user can reach, and
# QEMU ends with GDB. The console's output comes to this terminal, unless SERIAL names a QEMU device such as pty.
set -euo pipefail
# shellcheck source=scripts/usage.bash
source "$(dirname "$0")/usage.bash"
check_usage 1 "$@"

die() {
    echo "qemu-gdb.sh: $*" >&2
    exit 2
}

[[ -n ${QEMU:-} ]] || die "run it through make qemu-gdb"
command -v gdb-multiarch >/dev/null || die "gdb-multiarch is not installed; run scripts/setup.sh --all"
readonly elf=$1
shift

private=$(mktemp -d)
readonly socket=$private/gdb
read -ra qemu_command <<<"$QEMU"

# In a session of its own, so that Ctrl-C reaches only GDB, which then halts the program.
setsid setpriv --pdeathsig KILL "${qemu_command[@]}" -serial "${SERIAL:-stdio}" -S \
    -chardev "socket,id=gdb,path=${socket//,/,,},server=on,wait=off" -gdb chardev:gdb </dev/null &
readonly qemu=$!
trap 'kill -KILL "$qemu" 2>/dev/null || :; wait "$qemu" 2>/dev/null || :; rm -rf "$private"' EXIT

until [[ -S $socket ]]; do
    kill -0 "$qemu" 2>/dev/null || die "QEMU ended before GDB could attach"
    sleep 0.02
done

trap : INT
gdb-multiarch --quiet -x "$(dirname "$0")/baton_gdb.py" -ex "target remote $socket" "$@" "$elf"
