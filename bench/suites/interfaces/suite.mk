# This suite has shapes of its own and takes long to build, so it is built only alone: SUITES=interfaces.
include bench/suites/queues/race.mk

BENCH_NEEDS_interfaces := queues
SUITES := $(filter-out interfaces,$(SUITES))

$(foreach name,batch in_place list streams,$(call race_adapter,bench/suites/interfaces/adapters/$(name).c))
$(foreach name,lossy pools,$(call race_adapter,bench/suites/interfaces/adapters/$(name).c,ck_ring.h,ck))

# $(call race_again,ADAPTER,NAME,COMMAND,PREREQUISITE): an adapter of suite queues, compiled as a user might.
race_again = $(foreach shape,$(RACE_SHAPES),$(eval $(call race_again_rule,$1,$2,$3,$4,$(shape))))
define race_again_rule
$(BUILD)/bench/suites/interfaces/$5/$1-$2.o: bench/suites/queues/adapters/$1.c $4 $$(SETTINGS)
	$$(STEP)
	$$(Q)$3 $$(CFLAGS) $$(BENCH_FLAGS) '-DRACE_BUILD="-$2"' $(call race_shape_flags,$5) -MMD -MP -c -o $$@ $$<
BENCH_PEER_OBJECTS += $(BUILD)/bench/suites/interfaces/$5/$1-$2.o
endef

ifdef RACE_INTERFACES
BENCH_FLAGS += -DRACE_INTERFACES

$(BUILD)/prefix/lib/libbaton.a: $(LIBRARY) $(PUBLIC_HEADERS)
	$(Q)$(MAKE) --no-print-directory install-library PREFIX=$(BUILD)/prefix DESTDIR=

$(call race_again,baton,c++,$(CXX) -x c++ $(INCLUDES))
$(call race_again,baton,installed,$(CC) -I$(BUILD)/prefix/include,$(BUILD)/prefix/lib/libbaton.a)
$(call race_again,baton,single-header,$(CC) -I$(DIST) -DRACE_SINGLE_HEADER,$(DIST)/baton.h)
ifneq ($(shell command -v clang),)
$(foreach name,baton baton_run_time,$(call race_again,$(name),clang,clang $(INCLUDES)))
endif
endif
