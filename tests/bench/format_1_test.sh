#!/usr/bin/env bash
# Files of format 1 open whole in every later release. Those in format-1/ are rows of the reference runs of
# release 0.1.0, exactly as it wrote them: never edit or regenerate them.
# shellcheck source=tests/bench/support.bash
source tests/bench/support.bash
readonly bench=build/bin/baton-bench host=tests/bench/format-1/host.json board=tests/bench/format-1/board.json

# shows_every FILE JQ_EXPRESSION: the last output holds each text that the expression picks.
shows_every() {
    local texts text
    texts=$(jq -er "$2 // empty" "$1")
    while IFS= read -r text; do
        grep -qFe "$text" "$scratch/out" || fail "'$text' of $1 is not shown"
    done <<<"$texts"
}

for file in "$host" "$board"; do
    rows=$(jq '.rows | length' "$file")
    exits 0 '' "$bench" show "$file" --format csv
    (($(wc -l <"$scratch/out") == rows + 1)) || fail "$file lost a row"
    shows_every "$file" '(.rows[] | [.suite, .case, .contender, .origin, .metric, .unit, .status] | join(","))'
    shows_every "$file" '(.rows[] | .guarantees, .setup, .unranked, .reason)'

    exits 0 '' "$bench" show "$file" --format gbench
    jq -e --slurpfile old "$file" '[.benchmarks[][] | numbers] as $read | [$old[0].rows[].samples[]?] - $read == []' \
        "$scratch/out" >/dev/null || fail "$file lost a sample"

    rows=$(jq '[.rows[] | select(.metric != "round-trip")] | length' "$file")
    exits 0 "^$rows rows" "$bench" compare "$file" "$file"
    exits 0 '' "$bench" show "$file" --format markdown
    shows_every "$file" '(.machine.name, .build.commit, .build.compiler)'
done

exits 0 'vs mutex' "$bench" show "$host" --format markdown
shows_every "$host" '(.rows[] | .about, .placement)'
says 'a cache-line round trip took'
exits 0 'BATON_CHANNEL_DEFINE' "$bench" pick --results "$board"
exits 0 '' "$bench" report "$host" "$board" --output "$scratch/page.html"
! command -v gnuplot >/dev/null || grep -q '^<img alt="add: ' "$scratch/page.html" || fail "a family was not charted"
