"""Running a kernel without a GPU."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _native
from ._compiler import Output, as_bytes

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class RunError(Exception):
    """The launch does not suit the kernel, or the kernel has done what the hardware would get wrong."""


@dataclass(frozen=True)
class Local:
    """So many bytes of LDS, for an argument that points there."""

    size: int


@dataclass(frozen=True)
class Outcome:
    """What all waves have executed. The cycles are an estimate."""

    instructions: int
    cycles: int


def run(
    code: Output | bytes | str,
    kernel: str,
    arguments: Sequence["ReadableBuffer | Local | None"] = (),
    *,
    grid: Sequence[int] | None = None,
    block: Sequence[int] | None = None,
    lds: int = 0,
    steps: int | None = None,
    gpu: str | None = None,
    features: str = "",
) -> Outcome:
    """Runs a kernel of an object file or of assembly on the emulator.

    An array, such as numpy's or a `bytearray`, is a buffer, and is changed in place. A scalar that has a size, such as
    `numpy.float32(2)` or `ctypes.c_int(3)`, is a value. `None` is a null pointer. `grid` and `block` count work-items.
    The other keywords are the keys of a launch file, and the flags `--mcpu` and `--mattr`.
    """
    views = [None if it is None or isinstance(it, Local) else view_of(it, at) for at, it in enumerate(arguments)]
    launch = {
        "kernel": kernel,
        "grid": grid if grid is None else list(grid),
        "block": block if block is None else list(block),
        "lds": lds,
        "steps": steps,
        "args": [describe(argument, view) for argument, view in zip(arguments, views, strict=True)],
    }
    contents = [None if view is None else view.tobytes() for view in views]
    code = (code.object or code.text) if isinstance(code, Output) else code
    try:
        buffers, instructions, cycles = _native.run(
            as_bytes(code), gpu, features, json.dumps([launch], default=int), contents
        )
    except RuntimeError as error:
        raise RunError(str(error)) from None
    write_back(views, contents, buffers)
    return Outcome(instructions, cycles)


def write_back(views: Sequence[memoryview | None], old: Sequence[bytes | None], new: Sequence[bytes | None]) -> None:
    """The kernel has had a copy of each array. After an error the arrays are as they were."""
    arrays = [
        (index, view, before, after)
        for index, (view, before, after) in enumerate(zip(views, old, new, strict=True))
        if view is not None and before is not None and after is not None
    ]
    changed = [(index, view, before, after) for index, view, before, after in arrays if after != before]
    for index, view, _, _ in changed:
        if view.readonly:
            raise RunError(f"the kernel has written to argument {index}, which is read-only")
    for _, view, _, after in changed:
        view.cast("B")[:] = after
    if shared := [index for index, view, _, after in arrays if view.tobytes() != after]:
        for _, view, before, _ in changed:
            view.cast("B")[:] = before
        raise RunError(f"argument {shared[0]} shares memory with another that the kernel writes; pass a copy")


def view_of(argument: "ReadableBuffer", index: int) -> memoryview:
    if type(argument).__module__ == "builtins" and isinstance(argument, int | float):
        raise TypeError(f"argument {index} has no size; give a scalar such as numpy.int32(1) or ctypes.c_float(1)")
    view = memoryview(argument)
    if not view.c_contiguous:
        raise ValueError(f"argument {index} is not contiguous in memory")
    return view


def describe(argument: object, view: memoryview | None) -> dict[str, object]:
    """As a launch file has it, but without its bytes."""
    if view is None:
        return {"local": argument.size} if isinstance(argument, Local) else {"null": True}
    return {"type": "u8", "buffer" if view.ndim else "value": []}
