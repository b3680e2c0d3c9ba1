#!/bin/bash
# Suite interfaces builds, and every interface delivers, with messages of whole tags and with narrower words.
source tests/support/script.sh

user_make "$scratch/bench" BATON_BENCH="$scratch/bench" BUILD="$scratch/build" DIST="$scratch/dist" \
    SUITES=interfaces RACE_SHAPES="12x5 16x5" CFLAGS=-O0 PEERS=no WERROR=1
"$scratch/bench" run interfaces --smoke --filter '/spsc-' >"$scratch/tables" 2>&1 ||
    fail "a row failed: $(<"$scratch/tables")"

for name in run-time in-place c++ installed single-header stream records list batched; do
    (($(grep -cF " baton-$name " "$scratch/tables") >= 4)) || fail "baton-$name is missing from a case"
done
