/* What a firmware wait back end promises beyond the channel contract. The runner supplies contract_shim.h. */
#ifndef TESTS_WAIT_HANDLER_CASES_H
#define TESTS_WAIT_HANDLER_CASES_H

#include "queues/channel/contract_shim.h"

/* The first case needs the clock to stand within this many ticks of 2^32. */
enum { TICKS_BEFORE_WRAP = 20 };

extern const struct contract_case handler_cases[];

/* These need a CMSIS-RTOS2 kernel, and the linker's --wrap=osThreadFlagsSet. */
extern const struct contract_case cmsis_cases[];

#endif
