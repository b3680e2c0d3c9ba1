#!/usr/bin/env bash
# Builds a user's own queue into the race, runs it, and writes the results and the report.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

usage() {
    cat <<'END'
Usage: scripts/race.sh ADAPTER [OPTION...] [SUITE...]         on this machine; options as for scripts/bench.sh
       scripts/race.sh ADAPTER --board BOARD [--port DEVICE] [--output FOLDER]       in QEMU, or on the board at DEVICE
       scripts/race.sh --interfaces [OPTION...]               baton's own primitives through each of their interfaces
ADAPTER is a .c or .cpp file anywhere; docs/your-queue.md shows both kinds. The suite is queues unless you name some.
RACE_FLAGS adds compiler flags for the adapter, and RACE_LIBS libraries on this machine.
RACE_SHAPES lists message sizes and capacities, as in "24x1000 40x300".
END
}

refuse() {
    printf 'race.sh: %s\n' "$1" >&2
    exit 2
}

[[ ${1:-} != -h && ${1:-} != --help ]] || { usage && exit; }
if [[ ${1:-} == --interfaces ]]; then
    bench=build/race/baton-bench
    "$root/scripts/setup.sh" build tools peers
    make -C "$root" --silent --jobs="$(nproc)" $bench BATON_BENCH=$bench SUITES=interfaces
    BATON_BENCH=$root/$bench exec "$root/scripts/bench.sh" --host "${@:2}" interfaces
fi
(($# > 0)) || refuse "an adapter file is needed; see scripts/race.sh --help"
[[ -f $1 && -r $1 ]] || refuse "cannot read the adapter '$1'"
adapter=$(realpath -- "$1")
[[ $adapter != *[\"$'\n']* ]] || refuse "C cannot include a path with a double quote or a line break in it"
case $adapter in
*.c) language=c ;;
*.cpp | *.cc | *.cxx) language=cpp ;;
*) refuse "the adapter's name must end in .c, .cpp, .cc or .cxx" ;;
esac
shift

board='' port='' output=$root/results/local/$(date +%Y%m%d-%H%M%S)
options=()
suites=()
while (($#)); do
    [[ $1 != --*=* ]] || set -- "${1%%=*}" "${1#*=}" "${@:2}"
    case $1 in
    --board | --port | --output | --filter | --cpus | --name | --rounds)
        (($# > 1)) || refuse "$1 needs a value"
        case $1 in
        --board) board=$2 ;;
        --port) port=$2 ;;
        --output) output=$2 ;;
        *) options+=("$1" "$2") ;;
        esac
        shift
        ;;
    -*) options+=("$1") ;;
    *) suites+=("$1") ;;
    esac
    shift
done
[[ -n $board || -z $port ]] || refuse "--port needs --board"
[[ -z $board ]] || ((${#options[@]} + ${#suites[@]} == 0)) || refuse "with --board, the only other options are --port and --output"

# Make cannot name a path with spaces in it, so it gets a file that includes the adapter.
wrapper=build/race/layer_yours_$(cksum <<<"$adapter ${RACE_FLAGS:-}" | cut -d' ' -f1).$language
mkdir -p "$root/build/race"
[[ -e $root/$wrapper ]] || printf '#include "%s"\n' "$adapter" >"$root/$wrapper"

if [[ -z $board ]]; then
    RACE_ADAPTERS=$wrapper exec "$root/scripts/bench.sh" --host --output "$output" "${options[@]}" "${suites[@]:-queues}"
fi

mkdir -p -- "$output" || refuse "cannot write to the folder '$output'"
output=$(cd -- "$output" && pwd)
[[ $board != */* ]] || board=$(realpath -- "$board")
cd "$root"
scripts/setup.sh build tools firmware ${port:+debug}

goal=(qemu-bench)
[[ -z $port ]] || goal=(board-bench "PORT=$port")
results=${wrapper%.*}.json
rm -f "$results"
make --silent --jobs="$(nproc)" "${goal[@]}" BOARD="$board" ONLY='^layer_' RACE_LAYERS="$wrapper" JSON="$results" && status=0 || status=1
[[ -e $results ]] || refuse "nothing was measured"
mv "$results" "$output/board.json"
build/bin/baton-bench report "$output/board.json" --output "$output/report.html"
printf 'Results: %s\nReport:  %s\n' "$output/board.json" "$output/report.html"
exit "$status"
