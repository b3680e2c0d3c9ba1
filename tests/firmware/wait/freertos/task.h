/* See FreeRTOS.h beside this file. */
#ifndef TESTS_FREERTOS_TASK_H
#define TESTS_FREERTOS_TASK_H

#include <FreeRTOS.h>

typedef struct {
    UBaseType_t length;
} List_t;

typedef struct {
    BaseType_t xOverflowCount;
    TickType_t xTimeOnEntering;
} TimeOut_t;

#define listLIST_IS_EMPTY(list) ((list)->length == 0)
#define taskSCHEDULER_RUNNING 2L

void vListInitialise(List_t *list);
void taskYIELD(void);
void vTaskSuspendAll(void);
BaseType_t xTaskResumeAll(void);
BaseType_t xTaskGetSchedulerState(void);
void vTaskInternalSetTimeOutState(TimeOut_t *now);
void vTaskPlaceOnEventList(List_t *list, TickType_t ticks);
BaseType_t xTaskRemoveFromEventList(const List_t *list);

#endif
