# shellcheck shell=bash
# Sourced by a script whose opening comment is its help.

# check_usage FEWEST-ARGUMENTS "$@": prints that comment and exits, for --help or with too few arguments.
check_usage() {
    local -r comment='1d; /^#/!Q; s/^# \?//'
    if [[ ${2:-} == -h || ${2:-} == --help ]]; then
        sed "$comment" "$0"
        exit 0
    elif (($# <= $1)); then
        sed "$comment" "$0" >&2
        exit 2
    fi
}
