#include "port_context.h"

#include <baton/rtos/task.h>

BATON_STATIC_ASSERT(sizeof(struct baton_port_context) == BATON_PORT_CONTEXT_BYTES &&
                        offsetof(struct baton_kernel_state, running) == 0 &&
                        offsetof(struct baton_kernel_state, chosen) == 4 &&
                        offsetof(struct baton_task, context) == 0,
                    "trap.S knows these");

bool baton_port_handler_runs;
__attribute__((used)) void *baton_port_handler_stack;

/* Before main, so that a handler is known as one, and a fault is reported, before the start too. */
__attribute__((constructor(102))) static void take_traps(void)
{
    BATON_CSR_WRITE(mtvec, baton_port_trap);
    /* Both read the counter across idle time. */
    if (!BATON_EMULATOR && (BATON_KERNEL_CPU_TIME || BATON_KERNEL_TRACE)) {
        baton_board_stays_awake = true;
    }
}

void *baton_port_new_context(void *stack_top, baton_task_fn *entry, void *argument)
{
    struct baton_port_context *const context = (struct baton_port_context *)stack_top - 1;
    context->registers[BATON_PORT_PC] = (uint32_t)entry;
    context->registers[BATON_PORT_RA] = (uint32_t)baton_task_exit;
    context->registers[BATON_PORT_INTERRUPTED] = 1;
    context->registers[BATON_PORT_A0] = (uint32_t)argument;
    return context;
}

void baton_port_guard_stack(const void *limit)
{
    (void)limit;
}

bool baton_port_may_call_kernel(void)
{
    return true;
}

void baton_port_start(void *stack_top, baton_task_fn *idle)
{
    baton_port_request_switch();
    __asm__ volatile("sw sp, %0\n\t"
                     "mv sp, %1\n\t"
                     "li a0, 0\n\t"
                     "csrsi mstatus, %3\n\t"
                     "jr %2"
                     : "=m"(baton_port_handler_stack)
                     : "r"(stack_top), "r"(idle), "K"(BATON_MSTATUS_MIE)
                     : "a0", "memory");
    __builtin_unreachable();
}

__attribute__((used)) bool baton_port_interrupt(uint32_t mcause)
{
    baton_port_handler_runs = true;
    baton_trap_dispatch(mcause);
    baton_port_handler_runs = false;
    /* Any request for a switch is about to be met. */
    BATON_CLINT_MSIP = baton_soft_irqs_raised != 0;
    baton_arch_drop_reservation();
    /* Before the start, both are NULL. */
    return baton_kernel.running != baton_kernel.chosen;
}

#if BATON_KERNEL_CRASH_REPORT

__attribute__((used)) void baton_port_report_fault(uint32_t *registers)
{
    static const char *const causes[] = {
        "fault: jumped to an unaligned address",
        "fault: ran code where none may run",
        "fault: undefined instruction",
        "fault: breakpoint or trap instruction",
        "fault: unaligned access",
        "fault: bus error",
        "fault: unaligned access",
        "fault: bus error",
    };
    uint32_t mcause;
    BATON_CSR_READ(mcause, mcause);
    BATON_CSR_READ(mepc, registers[BATON_PORT_PC]);
    BATON_CSR_READ(mtval, registers[BATON_PORT_REGISTER_COUNT - 1]);
    registers[BATON_PORT_REGISTER_COUNT - 2] = mcause;
    baton_kernel_crash(mcause < sizeof causes / sizeof causes[0] ? causes[mcause] : "fault", registers);
}

#endif
