# clang-tidy over those of FILES that this board compiles, with the flags of the first image that uses each.
.PHONY: lint-firmware

LIBC_INCLUDE = $(dir $(lastword $(shell echo | $(FIRMWARE_CC) -M -include picolibc.h -x c -)))
TIDY_FLAGS = --target=$(CLANG_TARGET) -std=c11 -fno-caret-diagnostics -isystem $(LIBC_INCLUDE) $(C_WARNINGS) \
    $(BOARD_FLAGS) -DBATON_IMAGE_NAME='""' -DBATON_IMAGE_FLAGS='""'

# $(call tidy,GROUP,SOURCES)
tidy = $(foreach source,$(filter $(FILES),$2),$(if $(tidy.$(source)),,\
    $(eval tidy.$(source) := $1)$(eval lint-firmware: tidy/$(source))))

ifneq ($(filter lint-firmware,$(MAKECMDGOALS)),)
$(call tidy,board,$(BOARD_SOURCES) $(wildcard rtos/boards/harness/*.c))
$(call tidy,kernel-default,$(kernel.sources))
$(call tidy,kernel-cmsis,$(layer.cmsis))
$(foreach source,$(IMAGE_SOURCES),$(foreach first,$(firstword $(call images,$(source))),\
    $(call tidy,$(first),$(source) $(call setting,$(source),sources))))
flags.freertos := -O2 -DBATON_WAIT_FREERTOS -Itests/firmware/wait/freertos
$(call tidy,freertos,locks/wait/freertos.c)
tidy/examples/adapters/%: TIDY_FLAGS += -Ibench/firmware/rtos
# The last pass takes the files that no image has claimed.
$(if $(filter %+rest,$(LINT_PASS)),$(call tidy,kernel-default,$(FILES)))
endif

# A file that several boards share is checked on the first that comes to it.
tidy/%.c: FORCE
	$(Q)if mkdir $(LINT_CLAIMS)/$(subst /,-,$*) 2>/dev/null; then \
	    clang-tidy --quiet $*.c -- $(TIDY_FLAGS) $(flags.$(tidy.$*.c)); fi

lint-firmware:
	@:
