# The one entry point. All output goes to build/. `make help` lists the targets.
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := all

VERSION := 0.2.0

# $(call find,FOLDERS,PATTERNS): the files below the folders, at any depth, whose paths match.
find = $(sort $(foreach entry,$(wildcard $(addsuffix /*,$1)),$(filter $2,$(entry)) $(call find,$(entry),$2)))

include mk/toolchain.mk
include locks/locks.mk queues/queues.mk
include mk/library.mk mk/test.mk mk/lint.mk mk/dist.mk
include $(wildcard bench/*.mk rtos/*.mk) $(call find,tests examples,%.mk)

.PHONY: all clean help
all: ## build the library and baton-bench

clean: ## remove build/
	rm -rf build

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | \
	    awk -F'|' '{ printf "  make %-16s %s\n", $$1, $$2 }'

-include $(call find,$(BUILD),%.d)
