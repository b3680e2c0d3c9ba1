# Builds adapters. Any suite's fragment may include this.
ifndef race_adapter

# Message size in bytes and capacity: every adapter is compiled once for each.
ifeq ($(SUITES),interfaces)
RACE_INTERFACES := yes
RACE_SHAPES ?= 1x1000 4x50000 12x100 24x3 40x1000 100x1000 1000x100
endif
RACE_SHAPES ?= 8x64 8x4096 8x65536 64x4096 256x4096
race_shape_flags = -DRACE_BYTES=$(subst x, -DRACE_CAPACITY=,$1)

# $(call race_object,SOURCE,SHAPE)
race_object = $(BUILD)/$(if $(filter bench/%,$1),$(dir $1),bench/suites/queues/outside/)$2/$(notdir $1).o

# $(call race_rule,SOURCE,SHAPE,FLAGS)
define race_rule
$(race_object): $1 $$(SETTINGS)
	$$(STEP)
	$$(Q)$$(COMPILE_$(if $(filter %.c,$1),C,CXX)) $3 $(call race_shape_flags,$2) -MMD -MP -c -o $$@ $$<
endef

define race_add_adapter
$(foreach shape,$(RACE_SHAPES),$(eval $(call race_rule,$1,$(shape),$$(call bench_cflags,$3))))
tidy/$1: TIDY_FLAGS += $$(call bench_cflags,$3)
BENCH_PEER_OBJECTS += $(foreach shape,$(RACE_SHAPES),$(call race_object,$1,$(shape)))
BENCH_PEER_LIBS_$(patsubst $(BUILD)/%.o,%,$(call race_object,$1,$(firstword $(RACE_SHAPES)))) = \
    $(if $3,$$(shell $$(PKG_CONFIG) --libs $3)) $4
endef

# $(call race_adapter,SOURCE[,HEADER,PACKAGES,LIBS]): enters the adapter, if the header that it needs is installed.
race_adapter = $(eval $(if $(if $2,$(call bench_has,$2,$3),yes),$(race_add_adapter),tidy/$1: ;))

endif
