#!/usr/bin/env bash
# Usage: DRIVE=MOUNT-POINT flash-mps2.sh FPGA-IMAGE ADDRESS IMAGE.elf
# An MPS2 loads its program from its USB drive at each boot. This copies the image there, names it in the
# FPGA image's images.txt (the first one found is kept as images.bak), and asks the board to reboot.
set -euo pipefail
# shellcheck source=scripts/usage.bash
source "$(dirname "$0")/usage.bash"
check_usage 3 "$@"

readonly fpga_image=$1 address=$2 elf=$3
readonly drive=${DRIVE:-/media/$(id -un)/V2M_MPS2}

fail() {
    echo "flash-mps2.sh: $*" >&2
    exit 2
}

# The drive goes away for a while at each reboot.
for ((waited = 0; waited < ${DRIVE_WAIT_SECONDS:-30}; waited++)); do
    [[ ! -d $drive/MB ]] || break
    ((waited > 0)) || echo "Waiting for the board's drive at $drive"
    sleep 1
done
[[ -d $drive/MB ]] || fail "$drive is not the drive of an MPS2; mount that, and name it with DRIVE=PATH"

# One for each revision of the motherboard.
mapfile -t lists < <(find "$drive/MB" -ipath "*/$fpga_image/images.txt")
((${#lists[@]} > 0)) || fail "$drive/MB has no $fpga_image/images.txt; install that FPGA image first"

mkdir -p "$drive/SOFTWARE"
"${CROSS:-arm-none-eabi-}objcopy" -O binary "$elf" "$drive/SOFTWARE/baton.bin"
for list in "${lists[@]}"; do
    [[ -e ${list%.*}.bak ]] || cp "$list" "${list%.*}.bak"
    printf '%s\r\n' 'TITLE: baton' '' '[IMAGES]' 'TOTALIMAGES: 1' "IMAGE0ADDRESS: $address" \
        'IMAGE0FILE: \SOFTWARE\baton.bin' >"$list"
done
sync -f "$drive"
: >"$drive/reboot.txt"
sync -f "$drive"
echo "Copied $elf. If the board does not reboot by itself, press its ON button."
