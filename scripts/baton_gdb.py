"""GDB commands for baton's kernel: `baton tasks` and `baton stack [TASK]`.

They only read the target, so they serve QEMU and a debug probe alike: `source scripts/baton_gdb.py`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Iterator

import gdb
import gdb.unwinder

WORD_BYTES = 4
STACK_FILL = b"\xee"
MAX_FRAMES = 200


def kernel() -> gdb.Value:
    symbol = gdb.lookup_global_symbol("baton_kernel")
    if symbol is None:
        raise gdb.GdbError("This program has no baton kernel, or no debugging information.")
    return symbol.value()


def living_tasks() -> list[gdb.Value]:
    if int(kernel()["alive"]) == 0:
        raise gdb.GdbError("No task has been spawned yet. Try `continue`, then Ctrl-C.")
    tasks: dict[int, gdb.Value] = {}
    task = kernel()["alive"]
    while int(task) != 0:
        if int(task) in tasks:
            raise gdb.GdbError("The kernel's list of tasks is damaged: it runs in a circle.")
        tasks[int(task)] = task
        task = task["next_alive"]
    return sorted(tasks.values(), key=lambda task: (int(task["base_priority"]), int(task)))


def name_of(task: gdb.Value) -> str:
    return str(task["name"].string(errors="replace")) if int(task["name"]) != 0 else "(no name)"


def is_running(task: gdb.Value) -> bool:
    return int(task) == int(kernel()["running"])


def state_of(task: gdb.Value) -> str:
    if task["suspended"]:
        return "suspended"
    if int(task["waits_on"]) != 0:
        return "delayed" if task["waits_on"] == task["asleep"].address else "pending"
    return "running" if is_running(task) else "ready"


def wait_of(task: gdb.Value) -> str:
    queue = task["waits_on"]
    if int(queue) == 0:
        return ""
    if queue == task["asleep"].address:
        return "time"
    if queue == task["awaiting_notification"].address:
        return "notification"
    kind = str(task["wait_kind"].cast(gdb.lookup_type("enum baton_wait_kind")))
    kind = kind.removeprefix("BATON_WAITS_").removeprefix("TO_").lower().replace("unknown", "object")
    holder = task["lends_to"]["owner"] if int(task["lends_to"]) != 0 else None
    held_by = f" held by {name_of(holder)}" if holder is not None and int(holder) != 0 else ""
    return f"{kind} {queue.format_string(symbols=True)}{held_by}"


def stack_use(task: gdb.Value) -> tuple[int, int]:
    size = int(task["stack_top"]) - int(task["stack_limit"])
    stack = bytes(gdb.selected_inferior().read_memory(task["stack_limit"], size))
    return len(stack.lstrip(STACK_FILL)), size


def word_at(address: int) -> int:
    return int.from_bytes(bytes(gdb.selected_inferior().read_memory(address, WORD_BYTES)), "little")


def riscv_registers(context: int) -> dict[str, int]:
    """As in rtos/port/rv32/port_context.h."""
    registers = {f"x{number}": word_at(context + WORD_BYTES * number) for number in (1, *range(5, 32))}
    # A task that gave way in a call is still in that call instruction.
    interrupted = word_at(context + 2 * WORD_BYTES) != 0
    return {**registers, "pc": word_at(context) - (0 if interrupted else 2), "sp": context + 32 * WORD_BYTES}


def cortex_m_registers(context: int) -> dict[str, int]:
    """As in rtos/port/cortex-m/port_context.h."""
    no_fpu_frame, xpsr_padded = 1 << 4, 1 << 9
    registers = {f"r{4 + index}": word_at(context + WORD_BYTES * index) for index in range(8)}
    frame = context + 8 * WORD_BYTES
    words_in_frame = 8
    if "exc_return" in gdb.lookup_type("struct baton_port_context"):
        used_fpu = not word_at(frame) & no_fpu_frame
        frame += (1 + 16 * used_fpu) * WORD_BYTES
        words_in_frame += 18 * used_fpu
    for index, name in enumerate(("r0", "r1", "r2", "r3", "r12", "lr", "pc", "xpsr")):
        registers[name] = word_at(frame + WORD_BYTES * index)
    words_in_frame += bool(registers["xpsr"] & xpsr_padded)
    return {**registers, "sp": frame + words_in_frame * WORD_BYTES}


@dataclass
class FrameId:
    sp: gdb.Value
    pc: gdb.Value


class TaskUnwinder(gdb.unwinder.Unwinder):
    """Presents a task's saved registers as the caller of the newest frame, for GDB to unwind from."""

    def __init__(self) -> None:
        super().__init__("baton task")
        self.registers: dict[str, int] = {}
        self.level: int | None = None

    def present(self, registers: dict[str, int]) -> None:
        self.registers, self.level = registers, None
        gdb.invalidate_cached_frames()

    def __call__(self, frame: gdb.PendingFrame) -> gdb.UnwindInfo | None:
        # GDB does not ask about inlined frames, so the first level that it asks about may be above 0.
        if not self.registers or self.level not in (None, frame.level()):
            return None
        self.level = frame.level()
        info = frame.create_unwind_info(FrameId(frame.read_register("sp") - 1, frame.read_register("pc")))
        for name, value in self.registers.items():
            as_bytes = value.to_bytes(WORD_BYTES, "little")
            info.add_saved_register(name, gdb.Value(as_bytes, frame.read_register(name).type))
        return info


UNWINDER = TaskUnwinder()


def frames_from(frame: gdb.Frame | None, task: gdb.Value) -> Iterator[gdb.Frame]:
    """A task's entry returns to the start of baton_task_exit, and the idle task's to nowhere."""
    exit_address = int(gdb.parse_and_eval("(unsigned) &baton_task_exit")) & ~1
    is_idle = task == gdb.parse_and_eval("&baton_idle_task")
    for depth in range(MAX_FRAMES):
        if frame is None or (depth > 0 and frame.pc() == exit_address):
            return
        yield frame
        if is_idle and frame.name() in ("idle", "baton_port_start"):
            return
        frame = frame.older()
    print(f"  Stopped after {MAX_FRAMES} frames.")


def print_frames(newest: gdb.Frame | None, task: gdb.Value) -> None:
    for depth, frame in enumerate(frames_from(newest, task)):
        place = frame.find_sal()
        source = f" at {place.symtab.filename}:{place.line}" if place.symtab else ""
        name = "<exception entry>" if frame.type() == gdb.SIGTRAMP_FRAME else frame.name()
        print(f"  #{depth:<2} {name or hex(frame.pc())}{source}")


def print_stack(task: gdb.Value) -> None:
    print(f"{name_of(task)} ({int(task):#010x}), {state_of(task)} {wait_of(task)}".rstrip())
    newest = gdb.newest_frame()
    if is_running(task):
        if not int(task["stack_limit"]) <= int(newest.read_register("sp")) & 0xFFFFFFFF <= int(task["stack_top"]):
            print("  The processor is in a handler that interrupted this task, or is switching to it.")
        print_frames(newest, task)
        return

    is_riscv = "riscv" in newest.architecture().name()
    registers = (riscv_registers if is_riscv else cortex_m_registers)(int(task["context"]))
    # GDB looks a caller up at the byte before its pc, which must lie in the interrupted instruction.
    registers["pc"] += 2
    UNWINDER.present(registers)
    try:
        frame = gdb.newest_frame()
        while frame.type() == gdb.INLINE_FRAME:
            frame = frame.older()
        print_frames(frame.older(), task)
    finally:
        UNWINDER.present({})


class Baton(gdb.Command):
    """Look at the tasks of baton's kernel."""

    def __init__(self) -> None:
        super().__init__("baton", gdb.COMMAND_STATUS, prefix=True)

    def invoke(self, argument: str, from_tty: bool) -> None:
        raise gdb.GdbError("Use `baton tasks` or `baton stack [TASK]`.")


class Tasks(gdb.Command):
    """List the tasks: state, priority, stack used, what each waits on and who holds that.
    Usage: baton tasks"""

    def __init__(self) -> None:
        super().__init__("baton tasks", gdb.COMMAND_STATUS)

    def invoke(self, argument: str, from_tty: bool) -> None:
        tasks = living_tasks()
        print("NAME         ADDRESS    STATE     PRI BASE  USED STACK WAITS ON")
        for task in tasks:
            used, size = stack_use(task)
            priorities = f"{int(task['priority']):3} {int(task['base_priority']):4}"
            line = f"{name_of(task):12} {int(task):#010x} {state_of(task):9} {priorities} {used:5} {size:5}"
            print(f"{line} {wait_of(task)}".rstrip())


class Stack(gdb.Command):
    """Show the call stack of one task, given by its name or address, or of all.
    Usage: baton stack [TASK]"""

    def __init__(self) -> None:
        super().__init__("baton stack", gdb.COMMAND_STACK)

    def complete(self, text: str, word: str) -> list[str]:
        return [name for name in map(name_of, living_tasks()) if name.startswith(text)]

    def invoke(self, argument: str, from_tty: bool) -> None:
        wanted = argument.strip().strip('"')
        tasks = [
            task for task in living_tasks() if wanted in ("", name_of(task), f"{int(task):#010x}", hex(int(task)))
        ]
        if not tasks:
            raise gdb.GdbError(f"There is no task '{wanted}'. Try `baton tasks`.")
        for task in tasks:
            try:
                print_stack(task)
            except gdb.error as error:
                print(f"  The stack cannot be followed further: {error}")


gdb.unwinder.register_unwinder(None, UNWINDER, replace=True)
Baton()
Tasks()
Stack()
