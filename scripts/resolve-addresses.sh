#!/usr/bin/env bash
# Usage: resolve-addresses.sh ELF [FILE]
# Copies the shell's output from FILE or the standard input, and adds names: the function and line for each
# address from `tt`, and the variable for each other address. A return address whose call cannot have led to any
# line above it was left on the stack by a call that has returned, and is marked as stale.
set -euo pipefail
# shellcheck source=scripts/usage.bash
source "$(dirname "$0")/usage.bash"
check_usage 1 "$@"

die() {
    echo "resolve-addresses.sh: $*" >&2
    exit 2
}

(($# <= 2)) || die "usage: resolve-addresses.sh ELF [FILE]"
readonly elf=$1 input=${2:-}
[[ -z $input || (-r $input && ! -d $input) ]] || die "cannot read $input"
[[ -z $input ]] || exec <"$input"

case $(LC_ALL=C readelf --file-header -- "$elf" 2>/dev/null) in
*Machine:*ARM*) cross=arm-none-eabi- ;;
*Machine:*RISC-V*) cross=riscv64-unknown-elf- ;;
*) die "$elf is not an ELF file for Arm or RISC-V" ;;
esac
symbols=$("${cross}nm" --print-size --radix=d --defined-only -- "$elf")
[[ -n $symbols ]] || die "$elf has been stripped of its symbols"

# Usage: place_of ADDRESS. Inlined calls get a line each.
place_of() {
    local place
    place=$("${cross}addr2line" --exe="$elf" --functions --inlines --pretty-print --basenames "$(printf %x "$1")")
    place=${place// (discriminator +([0-9]))/}
    printf '%s' "${place//$'\n (inlined by) '/$'\n                     inlined in '}"
}

variable_at() {
    awk -v address="$1" 'NF == 4 && $3 ~ /[bBdDgGsSvV]/ && $1 <= address && address < $1 + $2 {
        sub(/\.[0-9]+$/, "", $4); printf " <%s>", $4; exit }' <<<"$symbols"
}

# Usage: can_lead_to RETURN-ADDRESS CODE-ADDRESS...
can_lead_to() {
    awk -v call_end="$1" -v places="${*:2}" -f "$(dirname "$0")/call-reaches.awk" <<<"$code"
}

code=$("${cross}objdump" --disassemble --no-show-raw-insn -- "$elf")
live=()
shopt -s extglob
declare -A places variables
while IFS= read -r line || [[ -n $line ]]; do
    line=${line%$'\r'}
    if [[ $line =~ (^|[[:space:]])(at|from)\ +(0x[0-9a-f]{8})[[:space:]]*$ ]]; then
        # A return address may belong to the next line or function; the byte before it is in the call.
        address=$((BASH_REMATCH[3] & ~1))
        if [[ ${BASH_REMATCH[2]} == at ]]; then
            live=("$address")
        elif ((address -= 1, ${#live[@]} == 0)) || can_lead_to "$address" "${live[@]}"; then
            live+=("$address")
        else
            printf '%s  (stale)\n' "$line"
            continue
        fi
        printf '%s  %s\n' "$line" "${places[$address]:=$(place_of "$address")}"
        continue
    fi
    # A trace's lines carry checksums, so they stay as they are.
    while [[ $line != *@trace\|* && $line =~ 0x[0-9a-f]{8} ]]; do
        address=${BASH_REMATCH[0]}
        printf '%s%s%s' "${line%%"$address"*}" "$address" "${variables[$address]=$(variable_at $((address)))}"
        line=${line#*"$address"}
    done
    printf '%s\n' "$line"
done
