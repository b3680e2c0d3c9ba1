#!/usr/bin/env bash
# The kernel's own firmware tests, on a simulated board, under AddressSanitizer and UndefinedBehaviorSanitizer.
source tests/support/script.sh

readonly root=$PWD tests=$PWD/tests/firmware/kernel
# shellcheck disable=SC2054
compile=("${CC:-gcc}" -std=c11 -D_POSIX_C_SOURCE=200809L -O1 -g1 -pthread "${STRICT[@]}"
    -fsanitize=address,undefined -fno-sanitize-recover=all
    -I"$root"/{tests/rtos/host,rtos/include,rtos/boards/include,queues/include,locks/include}
    -DBATON_SINGLE_CORE -DBATON_TICK_HZ=1000 -DBATON_TIMER_WHEEL_COMPACT=1
    -DBATON_KERNEL_STACK_CHECKS=0 -DBATON_KERNEL_CRASH_REPORT=0 -DBATON_IMAGE_NAME='"host"' -DBATON_IMAGE_FLAGS='""'
    -DBATON_CRITICAL_BACKEND='<port_arch.h>' -DBATON_CHANNEL_BACKEND='<baton/rtos/channel_backend.h>'
    -DWORKERS=5 -DSEEDS=3U -DSWEEP_STRIDE=1)

# Only these flags suit the simulated board, so `make lint` leaves it to this script.
clang-tidy --quiet tests/rtos/host/*.c -- "${compile[@]:1}"

cd "$scratch"
"${compile[@]}" -c "$root"/rtos/src/*.c "$root"/tests/rtos/host/*.c "$root"/locks/src/fatal.c \
    "$root"/queues/src/{doorbell,pacer,select,waitpoint,stream_channel}.c \
    "$root"/rtos/boards/harness/{image,record_writer,test}.c "$tests"/{fixture,scheduler_model,sweep}.c

for name in scheduler timeouts synchronisation service messages carriers sizes random sweep{,_walks,_streams,_lending}; do
    "${compile[@]}" -o "$name" "$tests/${name}_fwtest.c" ./*.o
    ASAN_OPTIONS=detect_stack_use_after_return=1 timeout 120 "./$name" >"$name.log" 2>&1 ||
        fail "$(tail -n 40 "$name.log")"$'\n'"$name failed on the host"
    grep -q $'\tpass\t' "$name.log" || fail "$name ran no test"
done
