# The firmware targets. Each runs rtos/boards/build.make once for every board in BOARD.
BOARDS := $(patsubst rtos/boards/%/board.make,%,$(sort $(wildcard rtos/boards/*/board.make)))
BOARD ?= mps2-an385
CHOSEN_BOARDS = $(if $(filter all,$(BOARD)),$(BOARDS),$(BOARD))
FIRMWARE_BUILD ?= build/firmware

# $(call on_board,BOARD,TARGET)
on_board = -f rtos/boards/build.make BOARD="$1" TARGET=$2 BOARDS='$(BOARDS)' C_WARNINGS='$(C_WARNINGS)' \
    BATON_BENCH=$(BATON_BENCH) FIRMWARE_BUILD=$(FIRMWARE_BUILD) SEVERAL_BOARDS=$(word 2,$(CHOSEN_BOARDS))
one_board = $(if $(word 2,$(CHOSEN_BOARDS)),$(error $1 needs one board, not BOARD='$(BOARD)'),$(CHOSEN_BOARDS))
needs = $(if $($1),,$(error make $@ needs $1=$2))

.PHONY: firmware qemu-test qemu-bench qemu-run qemu-command flash board-test board-bench lint-firmware

firmware: ## build every image, or APP, for the chip of BOARD (TARGET=qemu: for its emulator)
	@for board in $(CHOSEN_BOARDS); do \
	    $(MAKE) $(call on_board,$$board,$(or $(TARGET),chip)) $@ || exit; done

qemu-test: ## run the firmware tests in QEMU, for BOARD or BOARD=all
qemu-bench: ## run the firmware benchmarks in QEMU, and write JSON
qemu-bench board-test board-bench: $(BATON_BENCH)

qemu-test qemu-bench:
	@$(if $(and $(JSON),$(filter qemu-bench,$@)),: $(call one_board,JSON);) status=0; for board in $(CHOSEN_BOARDS); do \
	    $(MAKE) --keep-going $(call on_board,$$board,qemu) $@ || status=1; done; exit $$status

qemu-run: ## run APP in QEMU, with its console on this terminal
qemu-run qemu-command:
	@$(MAKE) $(call on_board,$(call one_board,make $@),qemu) $@

flash: ## write APP to BOARD
board-test: ## flash each test image in turn and read its results from PORT
board-bench: ## the same for the benchmarks, and write JSON
flash board-test board-bench:
	@$(if $(filter flash,$@),,$(call needs,PORT,/dev/ttyACM0 or the like))$(MAKE) \
	    $(call on_board,$(call one_board,make $@),$(or $(TARGET),chip)) $@

# Only the cross compilers' flags suit these, so the host's clang-tidy leaves them to lint-firmware.
FIRMWARE_FILES = $(filter examples/adapters/%.c $(addprefix locks/wait/,bare_metal.c freertos.c cmsis_rtos2.c) rtos/%.c bench/firmware/%.c examples/firmware/%.c tests/firmware/%.c %_fwtest.c,$(FILES))

lint-firmware: ## run clang-tidy on the firmware among FILES
	@rm -rf $(FIRMWARE_BUILD)/lint && mkdir -p $(FIRMWARE_BUILD)/lint
	@status=0; for board in $(if $(FIRMWARE_FILES),mps2-an385 $(BOARDS) mps2-an385+rest); do \
	    $(MAKE) $(call on_board,$${board%+*},qemu) FILES='$(FIRMWARE_FILES)' LINT_CLAIMS=$(FIRMWARE_BUILD)/lint \
	        LINT_PASS=$$board $@ || status=1; done; exit $$status

.PHONY: test-firmware
test-cross: test-firmware lint-firmware
# The benchmarks verify their messages, so they are tests too. To save time, only these boards build every
# variant of the kernel: the reference, the smallest, and one of the other architecture.
THOROUGH_BOARDS ?= mps2-an385 stm32vldiscovery hifive1-revb
test-firmware: FIRMWARE_BUILD := $(FIRMWARE_BUILD)-test
test-firmware: $(BATON_BENCH)
	@status=0; for board in $(BOARDS); do $(MAKE) --keep-going $(call on_board,$$board,qemu) SEVERAL_BOARDS=yes NO_DEBUG_INFO=yes \
	    BRIEF=$$(case ' $(THOROUGH_BOARDS) ' in (*" $$board "*) ;; (*) echo yes;; esac) \
	    JSON=$(FIRMWARE_BUILD)/$$board/results.json TABLE_TO='>/dev/null' qemu-test qemu-bench || status=1; done; exit $$status
