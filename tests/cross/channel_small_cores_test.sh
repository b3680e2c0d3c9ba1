#!/bin/bash
# On small cores, channels need only <baton/wait.h>, memcpy, memset and the compiler's arithmetic: no atomics library.
# shellcheck source=tests/support/script.sh
source tests/support/script.sh
allowed='^(baton_(now|sleep_while|wake_one|wake_all|yield|spinning_can_pay|heavy_fence|heavy_fence_available)|memcpy|memset|__(aeabi_(u?idiv|uidivmod|lmul)|clzsi2))$'

check() {
    "$1-gcc" "${@:2}" -DBATON_SINGLE_CORE -std=c11 -Os -ffreestanding "${STRICT[@]}" \
        -Ilocks/include -Iqueues/include -nostdlib -r -o "$scratch/all.o" tests/queues/channel/programs/shared.c \
        queues/src/{channel,stream_channel,waitpoint,doorbell,pacer,select}.c
    "$1-nm" --undefined-only --just-symbols "$scratch/all.o" >"$scratch/needs"
    grep -q baton_sleep_while "$scratch/needs"
    if grep -vE "$allowed" "$scratch/needs"; then
        fail "$*: channels need the symbols above"
    fi
}

check arm-none-eabi -mcpu=cortex-m0 -mthumb
check arm-none-eabi -mcpu=cortex-m3 -mthumb
check riscv64-unknown-elf -march=rv32imc -misa-spec=2.2 -mabi=ilp32

# No image has FreeRTOS, so its back end is only compiled, against stand-ins for its headers.
for settings in '-mcpu=cortex-m0 -DSTAND_IN_TICK=uint16_t' -mcpu=cortex-m3 '-mcpu=cortex-m33 -DSTAND_IN_TICK=uint64_t'; do
    # shellcheck disable=SC2086 # one or two flags
    arm-none-eabi-gcc $settings -mthumb -DBATON_SINGLE_CORE -DBATON_WAIT_FREERTOS -std=c11 -O2 -ffreestanding "${STRICT[@]}" \
        -Ilocks/include -Iqueues/include -Itests/firmware/wait/freertos -c -o "$scratch/freertos.o" locks/wait/freertos.c
done
