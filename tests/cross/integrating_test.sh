#!/usr/bin/env bash
# Firmware outside the checkout builds from a release, by CMake and by the single header, and runs in QEMU.
source tests/packaging/project.bash

readonly APP=folder/tests/firmware/outside/systick_app.c
readonly CROSS=(-DCMAKE_SYSTEM_NAME=Generic -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY)
readonly LINK='--specs=picolibc.specs --oslib=semihost --crt0=semihost -Wl,--defsym=__flash=0,-z,noexecstack'
declare -rA COMPILER=([gcc]=arm-none-eabi-gcc [clang]=clang)
declare -rA FLAGS=([gcc]='-mthumb' [clang]='--target=arm-none-eabi -fshort-enums -ffreestanding')

# run ARCHITECTURE MACHINE IMAGE
run() {
    timeout 60 "qemu-system-$1" -machine "$2" -nic none -display none -monitor none -serial stdio \
        -semihosting-config enable=on,target=native -icount shift=6,sleep=off -kernel "$3" </dev/null >run.log 2>&1 ||
        fail "$(<run.log)"$'\n'"$3 failed on $2"
}

while read -r -u 3 way compiler level; do
    builds "$way" "$APP" baton::queues "-mcpu=cortex-m3 ${FLAGS[$compiler]} $level" "${CROSS[@]}" \
        -DBATON_WAIT=bare_metal -DCMAKE_C_COMPILER="${COMPILER[$compiler]}" \
        -DCMAKE_C_LINK_EXECUTABLE="arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb $LINK <OBJECTS> -o <TARGET>"
    run arm mps2-an385 out/app
done 3< <(combinations 'folder clang -O2' 'archive clang -O0' 'git gcc -Os')

builds archive folder/examples/firmware/first.c baton::rtos -Os "${CROSS[@]}" \
    -DCMAKE_C_COMPILER=arm-none-eabi-gcc -DBATON_BOARD=mps2-an385 -DBATON_EMULATOR=ON
run arm mps2-an385 out/app
grep -q '100 samples, 0 dropped' run.log
if [[ -n ${EVERY_WAY:-} ]]; then
    builds git folder/examples/firmware/first.c baton::rtos -O2 "${CROSS[@]}" \
        -DCMAKE_C_COMPILER=riscv64-unknown-elf-gcc -DBATON_BOARD=hifive1-revb -DBATON_EMULATOR=ON
    run riscv32 sifive_e,revb=true out/app
fi

sed '/#include <baton\//c #include "dist/baton.h"' "$APP" >app.c
printf '#define BATON_IMPLEMENTATION\n#include "dist/baton.h"\n' >baton.c
while read -r -u 3 cpu compiler level; do
    # shellcheck disable=SC2086 # several flags
    "${COMPILER[$compiler]}" "-mcpu=$cpu" ${FLAGS[$compiler]} "$level" -std=c11 "${STRICT[@]}" \
        -DBATON_SINGLE_CORE -DBATON_WAIT_BARE_METAL -c app.c baton.c
    # shellcheck disable=SC2086
    arm-none-eabi-gcc "-mcpu=$cpu" -mthumb $LINK app.o baton.o -o app
    run arm mps2-an385 app
done 3< <(printf '%s\n' 'cortex-m0 gcc -O0' 'cortex-m3 gcc -Os' 'cortex-m0 gcc -O2' \
    'cortex-m3 clang -O0' 'cortex-m0 clang -Os' 'cortex-m3 clang -O2')

# As C99 too, and with the layout that C11 gives.
for compiler in gcc clang; do
    # shellcheck disable=SC2086
    "${COMPILER[$compiler]}" -mcpu=cortex-m3 ${FLAGS[$compiler]} -std=c99 -Wall -Wextra -Werror \
        -DBATON_SINGLE_CORE -DBATON_WAIT_BARE_METAL -fsyntax-only app.c baton.c
done
for compiler in 'arm-none-eabi-gcc -mcpu=cortex-m0' 'riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32'; do
    for standard in c99 c11; do
        $compiler -std=$standard -ffreestanding -include dist/baton.h -xc -S -o $standard.s - \
            <<<'int alignment = BATON_MAX_ALIGNMENT;'
    done
    diff <(grep '\.word' c99.s) <(grep '\.word' c11.s)
done

riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -ffreestanding -Os "${STRICT[@]}" \
    -DBATON_SINGLE_CORE -DBATON_WAIT_BARE_METAL -c baton.c
arm-none-eabi-g++ -mcpu=cortex-m0 -mthumb -std=c++17 -ffreestanding "${STRICT[@]}" -DBATON_SINGLE_CORE \
    -fsyntax-only -xc++ app.c
