/*
 * The two ways to switch. A trap saves the registers that a C function may change, and the others only if the
 * task changes. A task that gives way in a kernel call saves only those others. Each resumes either kind.
 */
#include <baton/rtos/config.h>
#include <board_config.h>

#define CONTEXT_BYTES 128
#define FAULT_BYTES 136
#define INTERRUPTED 8
#define MSTATUS_MIE 8
#define MSTATUS_RETURN_UNMASKED_TO_MACHINE_MODE 0x1880

.macro each operation, base, numbers:vararg
    .irp number, \numbers
    \operation x\number, 4 * \number(\base)
    .endr
.endm

/* ra, t0-t6, a0-a7, and s0, which holds the context's address throughout. */
#define CALLER_SAVED 1, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29, 30, 31
#define CALLEE_SAVED 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27

/* Stores the context in s0 as the running task's, and leaves the chosen task's there. */
.macro exchange
#if BATON_KERNEL_SWITCH_HOOKS
    mv a0, s0
    call baton_kernel_switch
    mv s0, a0
#else
    la t0, baton_kernel
    lw t1, 0(t0)
    lw t2, 4(t0)
    sw s0, 0(t1)
    sw t2, 0(t0)
    lw s0, 0(t2)
#endif
.endm

    .section .text.baton_port_trap, "ax"
    .balign 64
    .global baton_port_trap
    .type baton_port_trap, @function
baton_port_trap:
    /* After an exception, sp may be what is wrong. */
    csrw mscratch, t0
    csrr t0, mcause
    bgez t0, exception
    csrr t0, mscratch

    addi sp, sp, -CONTEXT_BYTES
    each sw, sp, CALLER_SAVED
    mv s0, sp
    lw t0, baton_port_handler_stack
    beqz t0, 1f
    mv sp, t0
1:  csrr a0, mcause
    call baton_port_interrupt
    beqz a0, resume

    each sw, s0, CALLEE_SAVED
    csrr t0, mepc
    sw t0, 0(s0)
    sw s0, INTERRUPTED(s0)
    exchange
    lw t0, INTERRUPTED(s0)
    bnez t0, restore_all
    mv sp, s0
    each lw, sp, 1, 8, CALLEE_SAVED
    addi sp, sp, CONTEXT_BYTES
    csrw mepc, ra
    mret

restore_all:
    lw t0, 0(s0)
    csrw mepc, t0
    each lw, s0, CALLEE_SAVED

resume:
    mv sp, s0
    each lw, sp, CALLER_SAVED
    addi sp, sp, CONTEXT_BYTES
    mret

exception:
#if BATON_KERNEL_CRASH_REPORT
    la t0, fault_registers
    each sw, t0, 1, 2, 3, 4, 6, 7, 8, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29, 30, 31, CALLEE_SAVED
    mv a0, t0
    csrr t0, mscratch
    sw t0, 4 * 5(a0)
#else
    csrr a0, mcause
    csrr a1, mepc
#endif
    lw t0, baton_port_handler_stack
    beqz t0, 1f
    mv sp, t0
#if BATON_KERNEL_CRASH_REPORT
1:  tail baton_port_report_fault
#else
1:  tail baton_board_unhandled
#endif
    .size baton_port_trap, . - baton_port_trap

    .global baton_port_switch
    .type baton_port_switch, @function
baton_port_switch:
    addi sp, sp, -CONTEXT_BYTES
    each sw, sp, 1, 8, CALLEE_SAVED
    sw ra, 0(sp)
    sw zero, INTERRUPTED(sp)
    mv s0, sp
    /* The request for this switch is withdrawn, unless it also stands for a software interrupt. */
    lw t0, baton_soft_irqs_raised
    snez t0, t0
    li t1, BATON_BOARD_CLINT
    sw t0, 0(t1)
#if BATON_KERNEL_SWITCH_HOOKS
    lw sp, baton_port_handler_stack
#endif
    exchange
    lw t0, INTERRUPTED(s0)
    bnez t0, 1f
    mv sp, s0
    each lw, sp, 1, 8, CALLEE_SAVED
    addi sp, sp, CONTEXT_BYTES
    csrsi mstatus, MSTATUS_MIE
    ret
1:
#ifdef __riscv_atomic
    /* The task may be about to store conditionally, and must not succeed on another's reservation. */
    addi t0, s0, 4 * 3
    sc.w zero, zero, (t0)
#endif
    li t0, MSTATUS_RETURN_UNMASKED_TO_MACHINE_MODE
    csrs mstatus, t0
    j restore_all
    .size baton_port_switch, . - baton_port_switch

#if BATON_KERNEL_CRASH_REPORT
    .section .bss.fault_registers, "aw", @nobits
    .balign 4
fault_registers:
    .space FAULT_BYTES
#endif
