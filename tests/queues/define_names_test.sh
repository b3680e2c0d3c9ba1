#!/bin/bash
# A DEFINE expands among the user's names, and must shadow none of them.
source tests/support/script.sh

# Every word of the headers that C and baton leave to the user becomes a global.
reserved='baton_.*|.*_t|std.*|auto|bool|break|case|char|const|continue|default|do|double|else|enum|extern|false|float|for'
reserved+='|goto|if|inline|int|long|register|restrict|return|short|signed|sizeof|static|struct|switch|true|typedef|union'
reserved+='|unsigned|void|volatile|while|asm|typeof|main|atomic_.*|memory_order.*|kill_dependency|offsetof'
grep -rohE '\b[a-z][a-z_]*\b' locks/include queues/include rtos/include | sort -u | grep -vxE "$reserved" |
    sed 's/.*/extern int &;/' >"$scratch/globals.h"
grep -q ' queue;' "$scratch/globals.h" || fail "the words were not found"

defines=(
    'spsc BATON_SPSC_DEFINE(Q1, int, 4)'
    'mpsc BATON_MPSC_DEFINE(Q2, int, 4)'
    'mpmc BATON_MPMC_DEFINE(Q3, int, 4)'
    'batch BATON_BATCH_DEFINE(Q4, spsc, int, 4, 2, 1)'
    'stream BATON_STREAM_DEFINE(Q5, 64)'
    'record_stream BATON_RECORD_STREAM_DEFINE(Q6, 64, 8)'
    'dma_stream BATON_DMA_STREAM_DEFINE(Q7, 64, NULL)'
    'drop_oldest BATON_DROP_OLDEST_DEFINE(Q8, int, 4)'
    'mailbox BATON_MAILBOX_DEFINE(Q9, int)'
    'seqlock BATON_SEQLOCK_DEFINE(L1, int)'
    'pool BATON_POOL_DEFINE(Q10, int, 4)'
    'stream_channel BATON_STREAM_CHANNEL_DEFINE(Q11, 64)'
    'record_channel BATON_RECORD_CHANNEL_DEFINE(Q12, 64, 8)'
    'channel_in_place BATON_CHANNEL_DEFINE(Q13, mpsc, int, 4) BATON_CHANNEL_DEFINE_IN_PLACE(Q13)'
    'loop_slots BATON_SIGNAL_DEFINE(Q14, int)'
)
{
    printf '#include <baton/%s.h>\n' "${defines[@]%% *}"
    cat "$scratch/globals.h"
    printf '%s\n' "${defines[@]#* }"
} >"$scratch/user.c"
gcc -std=c11 -fno-builtin -fsyntax-only -Wshadow -Werror -DBATON_STATS -Ilocks/include -Iqueues/include "$scratch/user.c"

cat - "$scratch/globals.h" >"$scratch/task.c" <<<'#include <baton/rtos.h>'
printf '%s\n' 'BATON_CHANNEL_DEFINE(K1, priority, int, 4)' 'BATON_RT_SERVICE_DEFINE(K2, int, int)' \
    'BATON_RT_POOL_DEFINE(K3, int, 4)' 'BATON_RT_MAILBOX_DEFINE(K4, int)' >>"$scratch/task.c"
gcc -std=c11 -fno-builtin -fsyntax-only -Wshadow -Werror -DBATON_STATS -DBATON_SINGLE_CORE -DBATON_TICK_HZ=1000 \
    -DBATON_CRITICAL_BACKEND='<port_arch.h>' -DBATON_CHANNEL_BACKEND='<baton/rtos/channel_backend.h>' \
    -I{locks,queues,rtos,rtos/boards}/include -Itests/rtos/host "$scratch/task.c"
