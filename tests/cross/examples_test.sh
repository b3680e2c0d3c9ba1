#!/usr/bin/env bash
# The firmware examples run in QEMU and print what the manual says. BOARD picks another board.
source tests/support/script.sh

run() {
    local command
    command=$(user_make qemu-command APP="$1" BOARD="${BOARD:-mps2-an385}" FIRMWARE_BUILD="$scratch")
    # shellcheck disable=SC2086 # a command and its options
    timeout 120 $command -serial stdio 2>/dev/null | sed --unbuffered 's/\r//g'
}

# An STM32's UART drops what arrives before it is enabled.
type_at_prompt() {
    while [[ -d $scratch && ! -s $scratch/said ]]; do sleep 0.1; done
    printf '%s\r\n' "$@"
}

run uart_parser < <(type_at_prompt speed=42 '' depth=-7 =1 speed=4x big=99999999999 "$(printf '%040d' 0)" end) \
    >"$scratch/said"
diff <(tail -n +2 "$scratch/said") - <<'END'
speed is 42
depth is -7
error: expected NAME=NUMBER
error: not a 32-bit number
error: not a 32-bit number
error: the line is too long
END

run dma_overrun </dev/null >"$scratch/said"
grep -E '^512 written = [1-9][0-9]* read \+ [1-9][0-9]* lost; 0 wrong$' "$scratch/said"

user_make "${BUILD:=build/release}/examples/pipeline_host"
"$BUILD/examples/pipeline_host" >"$scratch/host"
grep -x 'after 100 samples: 1344 mV' "$scratch/host"
for app in pipeline_bare_metal pipeline_kernel; do
    run "$app" </dev/null >"$scratch/said"
    diff "$scratch/host" "$scratch/said"
done
