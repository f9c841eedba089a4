"""A device for tinygrad that runs AMD code on wavesel's emulator."""

import ctypes
from typing import Any

from tinygrad.device import Allocator, BufferSpec, Compiled, Program, TinyELF
from tinygrad.helpers import DEV

import wavesel

from ._renderer import WaveselRenderer

DEFAULT_GPU = "gfx1100"
# Turns the emulator's cycles into the time that tinygrad asks for.
CYCLES_PER_SECOND = 2e9
# tinygrad's loops all end.
STEPS = 1 << 62
INTEGERS = {1: ctypes.c_uint8, 2: ctypes.c_uint16, 4: ctypes.c_uint32, 8: ctypes.c_uint64}


class EmulatedProgram(Program["WaveselDevice"]):
    def __init__(self, dev: "WaveselDevice", obj: TinyELF) -> None:
        self.elf = obj

    def __call__(
        self,
        *bufs: memoryview,
        global_size: tuple[int, int, int] = (1, 1, 1),
        local_size: tuple[int, int, int] = (1, 1, 1),
        vals: tuple[int, ...] = (),
        wait: bool = False,
        **_: Any,
    ) -> float:
        types = (dtype for _, _, dtype, _ in self.elf.signature[len(bufs) :])
        values = [INTEGERS[dtype.itemsize](value) for dtype, value in zip(types, vals, strict=True)]
        grid = [groups * size for groups, size in zip(global_size, local_size, strict=True)]
        outcome = wavesel.run(self.elf.lib, self.elf.name, [*bufs, *values], grid=grid, block=local_size, steps=STEPS)
        return outcome.cycles / CYCLES_PER_SECOND


class HostAllocator(Allocator["WaveselDevice"]):
    def _alloc(self, size: int, options: BufferSpec) -> memoryview:
        return memoryview(bytearray(size))

    def _as_buffer(self, src: memoryview) -> memoryview:
        return src

    def _copyin(self, dest: memoryview, src: memoryview) -> None:
        dest[:] = src

    def _copyout(self, dest: memoryview, src: memoryview) -> None:
        dest[:] = src

    def _offset(self, buf: memoryview, size: int, offset: int) -> memoryview:
        return buf[offset : offset + size]


class WaveselDevice(Compiled):
    def __init__(self, device: str) -> None:
        super().__init__(device, HostAllocator(self), [WaveselRenderer], EmulatedProgram)

    def _select_renderer(self) -> Any:
        self.arch = DEV.target("WAVESEL").arch or DEFAULT_GPU
        return super()._select_renderer()
