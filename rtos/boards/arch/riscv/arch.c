/* Traps, the PLIC, the cycle counter and exit on RV32. */
#include <baton/board_driver.h>

#include "clint.h"

/* Context 0 is hart 0 in machine mode. */
#define PLIC_PRIORITY(irq) BATON_REGISTER(BATON_BOARD_PLIC + 4u * (irq))
#define PLIC_ENABLE(irq) BATON_REGISTER(BATON_BOARD_PLIC + 0x2000u + (irq) / 32u * 4u)
#define PLIC_THRESHOLD BATON_REGISTER(BATON_BOARD_PLIC + 0x200000u)
#define PLIC_CLAIM BATON_REGISTER(BATON_BOARD_PLIC + 0x200004u)

extern baton_irq_fn *const baton_plic_handlers[BATON_BOARD_IRQ_COUNT];

uint32_t baton_soft_irqs_raised;

static BATON_NOINLINE void run_both_soft_handlers(void)
{
    baton_soft1_handler();
    baton_soft0_handler();
}

/* Every way out is a tail call, here and in baton_trap_dispatch, so neither needs a frame. */
static void run_soft_handlers(void)
{
    BATON_CLINT_MSIP = 0;
    const uint32_t raised = baton_soft_irqs_raised;
    baton_soft_irqs_raised = 0;
    if (raised == 1u << BATON_SOFT0) {
        baton_soft0_handler();
    } else if (raised == 1u << BATON_SOFT1) {
        baton_soft1_handler();
    } else if (raised != 0) {
        run_both_soft_handlers();
    }
}

static BATON_NOINLINE void run_device_handler(void)
{
    const uint32_t irq = PLIC_CLAIM;
    if (irq != 0) {
        baton_plic_handlers[irq]();
        /* The PLIC ignores the completion of a source that its handler has disabled. */
        const uint32_t enabled = PLIC_ENABLE(irq);
        PLIC_ENABLE(irq) = enabled | 1u << irq % 32;
        PLIC_CLAIM = irq;
        PLIC_ENABLE(irq) = enabled;
    }
}

void baton_trap_dispatch(uint32_t mcause)
{
    if (mcause == BATON_MCAUSE_SOFTWARE) {
        run_soft_handlers();
    } else if (mcause == BATON_MCAUSE_TIMER) {
        baton_clint_timer_interrupt();
    } else if (mcause == BATON_MCAUSE_EXTERNAL) {
        run_device_handler();
    } else {
        uint32_t pc;
        BATON_CSR_READ(mepc, pc);
        baton_board_unhandled(mcause, pc);
    }
}

/* 64 bytes suit every implementation's mtvec. */
__attribute__((interrupt("machine"), aligned(64))) static void trap_without_kernel(void)
{
    uint32_t mcause;
    BATON_CSR_READ(mcause, mcause);
    baton_trap_dispatch(mcause);
    baton_arch_drop_reservation();
}

void baton_arch_setup(void)
{
    BATON_CSR_WRITE(mtvec, trap_without_kernel);
    /* A chip resets none of these, and a boot loader has run before us. */
    for (uint32_t irq = 0; irq < BATON_BOARD_IRQ_COUNT; irq += 32) {
        PLIC_ENABLE(irq) = 0;
    }
    PLIC_THRESHOLD = 0;
    BATON_CLINT_MSIP = 0;
    BATON_CSR_WRITE(mie, BATON_MIP_SOFTWARE | BATON_MIP_EXTERNAL);
}

void baton_irq_enable(uint32_t irq, enum baton_irq_level level)
{
    const uint32_t saved = baton_irq_mask_all();
    /* Here a larger number is more urgent, and 0 means never. It orders only what is pending at once. */
    PLIC_PRIORITY(irq) = 4 - (uint32_t)level / BATON_IRQ_HIGH;
    PLIC_ENABLE(irq) |= 1u << irq % 32;
    /* QEMU looks at the enable bits again only when something else changes. */
    PLIC_THRESHOLD = 0;
    baton_irq_restore(saved);
}

void baton_irq_disable(uint32_t irq)
{
    const uint32_t saved = baton_irq_mask_all();
    PLIC_ENABLE(irq) &= ~(1u << irq % 32);
    baton_irq_restore(saved);
}

void baton_soft_irq_enable(enum baton_soft_irq which, enum baton_irq_level level)
{
    /* The software interrupt is always enabled, and has no levels. */
    (void)which;
    (void)level;
}

void baton_counter_setup(void)
{
    /* mcycle runs from reset. */
}

uint32_t baton_board_counter(void)
{
    uint32_t cycles;
    BATON_CSR_READ(mcycle, cycles);
    return cycles;
}

static bool interrupt_is_pending(void)
{
    uint32_t pending;
    uint32_t enabled;
    BATON_CSR_READ(mip, pending);
    BATON_CSR_READ(mie, enabled);
    return (pending & enabled) != 0;
}

void baton_arch_sleep_masked(void)
{
    while (!interrupt_is_pending()) {
        baton_board_idle();
    }
}

/* RISC-V has no standard reset, so this starts the program again with the devices as they are. */
void baton_arch_reset(void)
{
    __asm__ volatile("csrw mie, zero\n\ttail _start");
}

void baton_arch_exit(int status)
{
#if BATON_EMULATOR
    /* Semihosting: SYS_EXIT_EXTENDED with ADP_Stopped_ApplicationExit. The three must share a page. */
    const uint32_t reason[2] = {0x20026, (uint32_t)status};
    register uint32_t call __asm__("a0") = 0x20;
    register const uint32_t *argument __asm__("a1") = reason;
    __asm__ volatile(".balign 16\n.option push\n.option norvc\n\t"
                     "slli zero, zero, 31\n\tebreak\n\tsrai zero, zero, 7\n.option pop"
                     : "+r"(call)
                     : "r"(argument), "m"(reason));
#else
    (void)status;
#endif
}
