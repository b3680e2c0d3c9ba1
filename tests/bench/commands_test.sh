#!/usr/bin/env bash
# show and compare as users call them, on a made-up file; and the help, the man page and the completion.
# shellcheck source=tests/bench/support.bash
source tests/bench/support.bash
readonly bench=build/bin/baton-bench sample=tests/bench/sample.json changed=$scratch/changed.json

change() {
    jq "$1" "$sample" >"$changed"
}

exits 0 '1 +baton-sender +baton +10 +2 .* 0.200x +FIFO, sleeps' "$bench" show "$sample"
says '- +glib +peer +skipped: not built'
exits 0 '^\| 3 \| libuv \| peer \| 500 \| 100 \|' "$bench" show "$sample" --format markdown
exits 0 '^classic,one-worker,mutex,baseline,time,ns/op,ok,10,10,10,9.9,10.1,5,' "$bench" show "$sample" --format csv
exits 0 'queues/large .* 0.500x' "$bench" show "$sample" --overview
exits 0 '' "$bench" show "$sample" --format gbench
holds "$scratch/out" '.benchmarks[0] | .name == "classic/one-worker/mutex" and .real_time == 10.1 and .cpu_time == 11'
holds "$scratch/out" '.benchmarks[-1] | .instructions == 150 and .real_time == 0'
exits 2 'must be table' "$bench" show "$sample" --format xml
exits 2 'matches no' "$bench" show "$sample" --filter nothing
"$bench" show "$sample" >/dev/full 2>/dev/null && fail "a failed write went unnoticed"

# Files as users bring them.
"$bench" show "$sample" >"$scratch/clean"
{ printf '\xEF\xBB\xBF' && jq -aS '.extra = [1] | .rows[].note = {}' "$sample" | sed 's/$/\r/'; } >"$changed"
"$bench" show "$changed" | cmp - "$scratch/clean" || fail "a mark, CRLF, escapes or other keys changed the result"
while IFS='|' read -r edit cause; do
    change "$edit"
    exits 2 "changed.json: $cause" "$bench" compare "$sample" "$changed"
done <<'END'
.format = 2|format 2 is newer
.rows += [.rows[2]]|row 11: duplicate row.*baton-sender
.rows[1].samples[2] = "3"|row 2: "samples": value 3 must be a number, not a string
.rows[0].samples = []|row 1: the status is ok, but
.rows[0].samples[0] = -1|row 1: .* must be between 0
.rows[0].origin = "friend"|row 1: "origin" is "friend"
del(.rows[3].unit)|row 4: "unit" is missing
.rows = {}|"rows" must be an array
.machine.name = 7|"name" must be a string
END
head -c 500 "$sample" >"$changed"
exits 2 'changed.json: the file is truncated' "$bench" show "$changed"
iconv -f UTF-8 -t UTF-16 "$sample" >"$changed"
exits 2 'save the file as UTF-8' "$bench" show "$changed"
truncate -s 129M "$changed"
exits 2 'larger than the limit of 128 MiB' "$bench" show "$changed"

# compared STATUS WORDS EDIT [OPTION...]
compared() {
    change "$3"
    exits "$1" "$2" "$bench" compare "$sample" "$changed" "${@:4}"
}
compared 0 '10 rows, 9 same' .
compared 1 'baton-sender .* 1.100 .*slower, a REGRESSION' '.rows[2].samples[] *= 1.1'
compared 0 'baton-sender .*slower$' '.rows[2].samples[] *= 1.1' --threshold 15
compared 0 'baton-sender .*faster' '.rows[2].samples[] *= 0.8'
compared 0 '9 same' '.rows[:9][].samples[] *= 1.3'
compared 1 'pingpong.*151 instructions .*exact +slower' '.rows[9].samples = [151]'
mean_moved() {
    change ".rows[9] += {unit: \"instructions/op\", samples: $3}"
    cp "$changed" "$scratch/before.json"
    change ".rows[9] += {unit: \"instructions/op\", samples: $4}"
    exits "$1" "$2" "$bench" compare "$scratch/before.json" "$changed"
}
mean_moved 0 '9 same' '[31.997, 31.997, 31.997]' '[32.009, 32.009, 32.009]'
mean_moved 0 '9 same' '[191.02, 191.02, 191.11]' '[191.11, 191.02, 191.11]'
mean_moved 1 'pingpong.*exact +slower' '[11.4, 11.4, 11.41]' '[11.431, 11.431, 11.44]'
compared 1 'broke.*: lost one' '.rows[2] += {status: "failed", reason: "lost one"}'
compared 0 '1 added, 1 missing' '.rows[3].contender = "other"'
compared 0 'compiler differs: cc 1 .* cc 2' '.build.compiler = "cc 2"'
compared 2 'share no rows' '.rows = [.rows[9] + {metric: "cycles", unit: "cycles"}]'
compared 2 'share no rows' '.rows = [.rows[9] + {unit: "cycles"}]'
change '.rows[2].samples[] *= 1.1'
exits 1 REGRESSION "$bench" compare "$sample" "$sample" --versus "$changed" "$changed"
exits 0 'baton-sender +time ns/op +2 +2.20' "$bench" show "$sample" "$changed"

# Quadratic work on this many rows would outlast the test's watchdog.
# shellcheck disable=SC2016
change '.rows = [range(50000) as $i | .rows[$i % 2 * 2] + {contender: "c\($i)"}]'
exits 0 '50000 rows, 50000 same' "$bench" compare --changes "$changed" "$changed"

# shellcheck source=bench/completion.bash
source bench/completion.bash
complete_line() {
    COMP_WORDS=("$bench" "$@")
    COMP_CWORD=$#
    _baton_bench "$bench" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    printf '%s\n' "${COMPREPLY[@]}"
}
[[ $(complete_line com) == compare && $(complete_line run cla) == classic ]] || fail "a name is not completed"
[[ $(complete_line show --format g) == gbench && $(complete_line report --o) == --output ]] || fail "an option is not completed"
[[ -z $(complete_line run --json cla) ]] || fail "a suite is offered as a file"
for command in $(complete_line '' | grep -v '^-'); do
    exits 0 "^Usage: baton-bench $command" "$bench" "$command" --help
    section=$(sed -n "/^\.SS $command\b/,/^\.S[SH] /p" bench/baton-bench.1 | tr -d '\134')
    for option in $(complete_line "$command" -- | grep -vE '^--(help|usage|version)$'); do
        grep -qe "$option" <<<"$section" || fail "the man page lacks $command $option"
    done
done
