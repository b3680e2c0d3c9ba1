kernel_tests := tests/firmware/kernel

# 256 priorities take a second level of bitmap. With -Os, every call goes through the general paths.
variant.wide := -Os -DBATON_KERNEL_PRIORITIES=256

# The kernel is portable C, so one board runs the other builds of it.
$(foreach name,$(basename $(notdir $(wildcard $(kernel_tests)/*_fwtest.c))),\
    $(eval $(name).sources := $(kernel_tests)/fixture.c)\
    $(eval $(name).variants := default $(if $(filter mps2-an385,$(BOARD_NAME)),unchecked wide)))

kernel_contract_fwtest.sources += $(wildcard tests/queues/channel/contract_*.c)
kernel_contract_fwtest.cflags := -Itests -DWORKER_STACK_BYTES=640 -DCONTRACT_MESSAGES=100U
kernel_contract_fwtest.variants := default
kernel_contract_fwtest.min_ram_kib := 16

random_fwtest.sources += $(kernel_tests)/scheduler_model.c
random_fwtest.cflags := -DWORKERS=5 -DWORKER_STACK_BYTES=448

# One board for each way to copy.
sizes_fwtest.boards := mps2-an385 microbit hifive1-revb
sizes_fwtest.cflags := -DWORKERS=1

misuse_fwtest.variants := default

# Every instruction on one board, and a sample of them on the rest.
$(foreach name,sweep_fwtest sweep_walks_fwtest sweep_streams_fwtest sweep_lending_fwtest,\
    $(eval $(name).sources += $(kernel_tests)/sweep.c)\
    $(eval $(name).cflags := -DWORKERS=3 -DSWEEP_STRIDE=$(if $(filter mps2-an385,$(BOARD_NAME)),1,13))\
    $(eval $(name).variants := $(if $(filter mps2-an385,$(BOARD_NAME)),unchecked wide,default)))

# These paths are the same at -Os, and the simulated board sweeps them with the checks on.
sweep_lending_fwtest.variants := $(filter-out wide,$(sweep_lending_fwtest.variants))
sweep_lending_fwtest.boards := mps2-an385 microbit hifive1-revb
