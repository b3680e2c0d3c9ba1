/* The channel contract suite on the back end for CMSIS-RTOS2 kernels, with baton's layer as the kernel. */
#include "firmware/wait/handler_cases.h"

#include <baton/harness.h>
#include <cmsis_os2.h>

static osThreadId_t threads[CONTRACT_MAX_THREADS];
static size_t thread_count;
static unsigned mix;

void contract_fail(const char *file, int line, const char *condition)
{
    baton_test_fail(file, line, condition);
}

/* Above, below and beside the caller in turn. */
void contract_spawn(void (*body)(void *), void *argument)
{
    static const osPriority_t priorities[] = {osPriorityHigh, osPriorityLow, osPriorityNormal};
    const osThreadAttr_t attributes = {.attr_bits = osThreadJoinable,
                                       .priority = priorities[(mix + thread_count) % 3]};
    BATON_CHECK(thread_count < CONTRACT_MAX_THREADS);
    threads[thread_count] = osThreadNew(body, argument, &attributes);
    BATON_CHECK(threads[thread_count++] != NULL);
}

void contract_join_all(void)
{
    while (thread_count != 0) {
        BATON_CHECK_EQ(osThreadJoin(threads[--thread_count]), osOK);
    }
}

void contract_sleep_ms(uint32_t ms)
{
    BATON_CHECK_EQ(osDelay(ms * osKernelGetTickFreq() / 1000 + 1), osOK);
}

uint64_t contract_seed(void)
{
    return 20270102 + mix;
}

static void run_group(const struct contract_case *entry)
{
    for (; entry->name != NULL; entry++) {
        for (mix = 0; mix < (entry->needs_threads ? 3U : 1U); mix++) {
            baton_test_run(entry->name, entry->run);
        }
    }
}

static void run_all(void *unused)
{
    static const struct contract_case *const groups[] = CONTRACT_GROUPS;
    (void)unused;
    (void)osKernelSuspend();
    osKernelResume(0U - TICKS_BEFORE_WRAP - osKernelGetTickCount());
    run_group(handler_cases);
    run_group(cmsis_cases);
    for (size_t group = 0; group < sizeof groups / sizeof groups[0]; group++) {
        run_group(groups[group]);
    }
    baton_board_exit(0);
}

int main(void)
{
    BATON_CHECK_EQ(osKernelInitialize(), osOK);
    BATON_CHECK(osThreadNew(run_all, NULL, &(osThreadAttr_t){.stack_size = 2048}) != NULL);
    return osKernelStart();
}
