cmsis_fwtest.variants := cmsis
cmsis_fwtest.sources := $(wildcard tests/firmware/cmsis/*_cases.c)
cmsis_fwtest.boards := mps2-an385 riscv32-virt

# The library as it is built for any other kernel. The back end's clock needs a name that our kernel lacks.
cmsis_contract_fwtest.variants := cmsis
cmsis_contract_fwtest.sources := $(wildcard queues/src/*.c tests/queues/channel/contract_*.c) \
    locks/wait/cmsis_rtos2.c tests/firmware/wait/handler_cases.c tests/firmware/wait/cmsis_cases.c
cmsis_contract_fwtest.cflags := -UBATON_CHANNEL_BACKEND -UBATON_CRITICAL_BACKEND -Dbaton_now=baton_back_end_now \
    -Os -Itests -DCONTRACT_MESSAGES=100U
cmsis_contract_fwtest.ldflags := -Wl,--wrap=osThreadFlagsSet
cmsis_contract_fwtest.boards := mps2-an385
# The sweeps count on the emulator's pace.
cmsis_contract_fwtest.skip := chip
