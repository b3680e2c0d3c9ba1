# Host tests and examples, found by name. ONLY=REGEX picks among them by path.
only = $(if $(ONLY),$(shell printf '%s\n' $1 | grep -E -- '$(ONLY)'),$1)

UNIT_SOURCES := $(filter-out tests/firmware/%,$(call find,tests,%_test.c %_test.cpp))
EXAMPLE_SOURCES := $(wildcard examples/*.c examples/*.cpp)
SCRIPT_TESTS := $(call find,tests,%_test.sh)
TEST_SUPPORT := $(call objects,$(wildcard tests/support/*.c))

# $(call programs,SOURCES)
programs = $(addprefix $(BUILD)/,$(basename $1))

$(BUILD)/tests/%.o: LOCAL_FLAGS += -Itests $(shell $(PKG_CONFIG) --cflags check)
$(call programs,$(UNIT_SOURCES)): private LOCAL_LIBS += $(shell $(PKG_CONFIG) --libs check)
$(call programs,$(UNIT_SOURCES)): $(TEST_SUPPORT)
$(foreach source,$(UNIT_SOURCES) $(EXAMPLE_SOURCES),$(eval $(call programs,$(source)): $(call objects,$(source))))

$(call programs,$(UNIT_SOURCES) $(EXAMPLE_SOURCES)): $(LIBRARY)
	$(STEP)
	$(Q)$(LINK)

# A fragment lists in NOT_RUN the programs that this variant cannot run, or that a script test runs instead.
RUNNABLE = $(call only,$(filter-out $(NOT_RUN),$(call programs,$(UNIT_SOURCES) $(EXAMPLE_SOURCES))))
RUN_TEST = @scripts/run-test.sh

.PHONY: test test-variant test-scripts test-cross FORCE
%.run: % FORCE
	$(RUN_TEST) $< $(RUN) $<

%_test.sh.run: all FORCE
	@BUILD=$(BUILD) scripts/run-test.sh $*_test.sh bash $*_test.sh

.SECONDEXPANSION:
test-variant: $$(addsuffix .run,$$(RUNNABLE)) ## run the unit tests and examples of one VARIANT

test-scripts: $$(addsuffix .run,$$(call only,$$(filter-out tests/cross/%,$$(SCRIPT_TESTS)))) ## run the script tests

test-cross: $$(addsuffix .run,$$(call only,$$(filter tests/cross/%,$$(SCRIPT_TESTS)))) ## run the script tests that need cross compilers or an emulator

test-variant-%: FORCE
	@$(MAKE) VARIANT=$* test-variant

# Only what sleeps can tell the wait back ends apart.
test-pthreads: FORCE
	@$(MAKE) VARIANT=pthreads test-variant ONLY='$(or $(ONLY),wait|channel|select|mutex|loop_test)'

test: test-variant test-scripts test-variant-asan test-variant-tsan test-pthreads ## run the host tests, also under ASan, UBSan and TSan
