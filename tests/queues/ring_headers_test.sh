#!/bin/bash
# What a ring's DEFINE does in users' programs, and what it refuses at compile time.
source tests/support/script.sh
programs=tests/queues/ring_programs
# shellcheck source=tests/queues/ring_programs/refuses.bash
source $programs/refuses.bash
flags=(-Wall -Wextra -Wconversion -Wshadow -Wcast-qual -Werror -Ilocks/include -Iqueues/include)

# One header for both languages, even from different compilers.
for pair in "gcc clang++" "clang g++"; do
    read -r c cxx <<<"$pair"
    "$c" -std=c11 -O2 "${flags[@]}" -c $programs/shared.c -o "$scratch/shared.o"
    "$cxx" -std=c++17 -O2 "${flags[@]}" $programs/shared_main.cpp "$scratch/shared.o" -o "$scratch/shared"
    "$scratch/shared"
done

for compiler in "gcc -O2" "clang -O2" "g++ -x c++ -O3"; do
    $compiler "${flags[@]}" $programs/copies.c -o "$scratch/copies"
    "$scratch/copies"
done

# compile LANGUAGE TEXT [FLAG...]: prints the assembly.
compile() {
    printf '#include <baton/ring.h>\n%s\n' "$2" | gcc -x "$1" -O2 "${flags[@]}" "${@:3}" -S -o - -
}

for kind in SPSC MPSC MPMC; do
    refuses "trivially copyable" compile c++ "struct owner { ~owner(); }; BATON_${kind}_DEFINE(q, owner, 4)"
    for capacity in 0 -1 '1 << 27'; do
        refuses "the capacity must be" compile c "BATON_${kind}_DEFINE(q, char, $capacity)" -w
    done

    # Statistics cost instructions only when they are on, and cannot be read when off.
    push="BATON_${kind}_DEFINE(q, int, 8) bool push(struct q *ring, int item) { return q_try_push(ring, &item); }"
    (($(compile c "$push" | wc -l) < $(compile c "$push" -DBATON_STATS | wc -l)))
    compile c "$push" -E >"$scratch/expanded"
    if grep -E 'baton_stats_[a-z]+|q_stats' "$scratch/expanded"; then
        exit 1
    fi
done

refuses "excludes no other core" compile c "" -DBATON_SINGLE_CORE
