/*
 * With task.h, a stand-in for FreeRTOS's headers, so that its back end can be compiled and linted here. They
 * declare only the names that the back end uses, and nothing built with them can be linked.
 */
#ifndef TESTS_FREERTOS_H
#define TESTS_FREERTOS_H

#include <stdint.h>

typedef long BaseType_t;
typedef unsigned long UBaseType_t;

/* A test builds the back end for each width of tick. */
#ifndef STAND_IN_TICK
#define STAND_IN_TICK uint32_t
#endif
typedef STAND_IN_TICK TickType_t;

#define configTICK_RATE_HZ 1000U
#define configUSE_PREEMPTION 1
#define configUSE_TIMERS 0
#define INCLUDE_xTaskGetSchedulerState 1

#define pdFALSE 0L
#define pdTRUE 1L
#define portMAX_DELAY ((TickType_t)-1)

uint32_t portSET_INTERRUPT_MASK_FROM_ISR(void);
void portCLEAR_INTERRUPT_MASK_FROM_ISR(uint32_t saved);
void portASSERT_IF_INTERRUPT_PRIORITY_INVALID(void);
void portYIELD_FROM_ISR(BaseType_t switches);
void portYIELD_WITHIN_API(void);

#endif
