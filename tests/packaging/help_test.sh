#!/usr/bin/env bash
# Every script answers --help with its usage, and one that lacks an argument says the same and exits 2.
# shellcheck source=tests/support/script.sh
source tests/support/script.sh

for script in scripts/*.sh; do
    said=$("$script" --help </dev/null) || fail "$script --help failed"
    [[ $said == Usage:*${script#scripts/}* ]] || fail "$script --help said: ${said:0:200}"
done

for name in flash-mps2 flash-openocd qemu-gdb qemu-run resolve-addresses run-test single-header; do
    status=0
    "scripts/$name.sh" </dev/null >/dev/null 2>"$scratch/said" || status=$?
    [[ $status == 2 && $(<"$scratch/said") == Usage:* ]] || fail "$name.sh exited $status: $(<"$scratch/said")"
done
