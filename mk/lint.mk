# Format and static checks. FILES="a.c b.h" narrows them.
FILES ?= $(call find,locks queues rtos bench tests examples scripts,%.c %.h %.cpp %.hpp %.sh %.bash %.py) .ci/run
FIRMWARE_ONLY := rtos/% bench/firmware/% examples/firmware/% tests/firmware/% tests/rtos/% %_fwtest.c
# lint-firmware takes these too.
FIRMWARE_ONLY += $(addprefix locks/wait/,bare_metal.c freertos.c cmsis_rtos2.c)
LINTED_CODE = $(filter %.c %.h %.cpp %.hpp,$(FILES))
LINTED_SCRIPTS = $(filter %.sh %.bash .ci/run,$(FILES))
LINTED_PYTHON = $(filter %.py,$(FILES))

# Clang parses each source under the strict warnings too. A fragment sets TIDY_FLAGS on its own tidy/... targets.
TIDY_FLAGS = $(COMMON_FLAGS) -Itests
TIDY_TARGETS := $(addprefix tidy/,$(filter-out $(FIRMWARE_ONLY),$(filter %.c %.cpp,$(FILES))))

# The module `gdb` exists only inside GDB, and Debian packages no types for it.
MYPY := mypy --strict --ignore-missing-imports --allow-subclassing-any --no-error-summary --cache-dir=build/mypy

.PHONY: lint format lint-format lint-scripts
lint: lint-format lint-scripts $(TIDY_TARGETS) ## run clang-format, clang-tidy, shellcheck, pyflakes and mypy

format: ## reformat the code
	$(Q)clang-format -i $(LINTED_CODE)

lint-format:
	$(Q)$(if $(LINTED_CODE),clang-format --dry-run -Werror $(LINTED_CODE))

lint-scripts:
	$(Q)$(if $(LINTED_SCRIPTS),shellcheck --external-sources $(LINTED_SCRIPTS))
	$(Q)$(if $(LINTED_PYTHON),pyflakes3 $(LINTED_PYTHON) && $(MYPY) $(LINTED_PYTHON))

tidy/%.c: FORCE
	$(Q)clang-tidy --quiet $*.c -- -std=c11 -fno-caret-diagnostics $(C_WARNINGS) $(TIDY_FLAGS)

tidy/%.cpp: FORCE
	$(Q)clang-tidy --quiet $*.cpp -- -std=c++17 -fno-caret-diagnostics $(WARNINGS) $(TIDY_FLAGS)
