#!/usr/bin/env bash
# Usage: footprint.sh [--update] [CPU...]
# Prints the flash and RAM that each primitive costs on each core, as Markdown. --update rewrites docs/footprint.md.
set -euo pipefail
# shellcheck source=scripts/usage.bash
source "$(dirname "$0")/usage.bash"
check_usage 0 "$@"
cd "$(dirname "$0")/.."

readonly PROBE=bench/firmware/footprint.c PAGE=docs/footprint.md MARK='<!-- scripts/footprint.sh --update writes the rest -->'
update=false
[[ ${1:-} != --update ]] || { update=true && shift; }
(($# != 0)) || set -- cortex-m0 cortex-m3 cortex-m4f cortex-m33 rv32imc rv32imac
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Writes "FLASH RAM" for each primitive to $scratch/CPU. The C library is left out.
measure() {
    local cross=arm-none-eabi- flags name roots
    read -ra flags < <(awk -v cpu="cpu.$1" '$1 == cpu { $1 = $2 = $3 = ""; print }' rtos/boards/cpus.make) || {
        echo "footprint.sh: '$1' is not a processor in rtos/boards/cpus.make" >&2
        exit 2
    }
    [[ $1 != rv32* ]] || cross=riscv64-unknown-elf-
    "${cross}gcc" "${flags[@]}" -Os -ffreestanding -std=c11 -DBATON_SINGLE_CORE -Ilocks/include -Iqueues/include \
        -ffunction-sections -fdata-sections -nostdlib -r -o "$scratch/all.o" "$PROBE" queues/src/*.c locks/wait/bare_metal.c
    for name in "${names[@]}"; do
        mapfile -t roots < <("${cross}nm" "$scratch/all.o" | sed -n "s/.* T \(${name}__.*\)/-u\1/p")
        "${cross}gcc" "${flags[@]}" -nostdlib -o "$scratch/one" "$scratch/all.o" "${roots[@]}" \
            -Wl,--gc-sections,--entry="${roots[0]#-u}",--unresolved-symbols=ignore-all
        "${cross}size" -A "$scratch/one" |
            awk '/^\.(text|s?rodata|s?data)/ { flash += $2 } /^\.(s?data|s?bss)/ { ram += $2 } END { print flash " / " ram + 0 }'
    done >"$scratch/$1"
}

sed -n 's|^/\* \([a-z_]*\): \(.*\) \*/$|\1 \2|p' "$PROBE" >"$scratch/rows"
mapfile -t names < <(cut -d' ' -f1 "$scratch/rows")
cut -d' ' -f2- "$scratch/rows" >"$scratch/titles"
for cpu; do
    measure "$cpu"
done
{
    echo "Bytes of flash / bytes of RAM. GCC $(arm-none-eabi-gcc -dumpversion) for Arm and $(riscv64-unknown-elf-gcc -dumpversion) for RISC-V."
    printf '\n| Primitive | Size |%s\n|---|---|%s\n' "$(printf ' %s |' "$@")" "$(printf -- '--:|%.0s' "$@")"
    (cd "$scratch" && paste -d'|' titles "$@") | sed 's/; /|/; s/|/ | /g; s/.*/| & |/'
} >"$scratch/table"

if $update; then
    { sed "\|$MARK|q" "$PAGE" && echo && cat "$scratch/table"; } >"$scratch/page"
    cp "$scratch/page" "$PAGE"
fi
cat "$scratch/table"
