"""tinygrad's renderer of LLVM IR, with wavesel as its compiler."""

import struct
import sys
from dataclasses import replace
from types import ModuleType

from tinygrad.device import CompileError, Compiler
from tinygrad.helpers import Target, amdgpu_disassemble
from tinygrad.renderer.llvmir import AMDLLVMRenderer
from tinygrad.runtime.support.elf import elf_loader

import wavesel

R_AMDGPU_REL64 = 5
# The offset of `kernel_code_properties` in a descriptor, and its bits for the SGPRs that tinygrad does not fill.
PROPERTIES = 56
UNFILLED = {2: "the queue's address", 4: "the dispatch id", 5: "the base of flat scratch", 6: "the size of scratch"}
WITH_MATRIX_PRODUCTS = ("gfx11", "gfx12", "gfx942", "gfx950")
LLVM_MODULE = "tinygrad.runtime.support.compiler_llvm"


class WaveselCompiler(Compiler):
    def __init__(self, arch: str) -> None:
        # Compiling takes less than a look into tinygrad's cache on disk.
        super().__init__(cachekey=None)
        gpu, *settings = arch.split(":")
        features = ",".join(["+cumode", *(setting[-1] + setting[:-1] for setting in settings)])
        flags = ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={gpu}", f"-mattr={features}", "-filetype=obj"]
        self.compiler = wavesel.Compiler([*flags, "--no-source-lines"])

    def compile(self, src: str) -> bytes:
        try:
            elf = self.compiler.compile(src, "<tinygrad>").object
        except wavesel.CompileError as error:
            raise CompileError(str(error)) from None
        check_loadable(elf)
        return elf

    def disassemble(self, lib: bytes) -> None:
        amdgpu_disassemble(lib)


def check_loadable(elf: bytes) -> None:
    """Refuses code that needs more than tinygrad's loader does. That would not notice, and start it wrongly."""
    image, sections, relocations = elf_loader(elf)
    if [kind for _, _, kind, _ in relocations] != [R_AMDGPU_REL64]:
        raise CompileError("tinygrad loads one kernel that names no other function or variable")
    descriptor = next(section.header.sh_addr for section in sections if section.name == ".rodata")
    (properties,) = struct.unpack_from("<H", image, descriptor + PROPERTIES)
    if needed := [what for bit, what in UNFILLED.items() if properties >> bit & 1]:
        raise CompileError(f"the kernel needs {' and '.join(needed)}, which tinygrad does not supply")


class WaveselRenderer(AMDLLVMRenderer):
    def __init__(self, target: Target) -> None:
        # The constructor imports its compiler from a module that loads LLVM, so it finds another in that place.
        stand_in, real = ModuleType(LLVM_MODULE), sys.modules.get(LLVM_MODULE)
        vars(stand_in)["AMDLLVMCompiler"] = WaveselCompiler
        sys.modules[LLVM_MODULE] = stand_in
        try:
            super().__init__(replace(target, device="AMD"))
        finally:
            del sys.modules[LLVM_MODULE]
            sys.modules.update({LLVM_MODULE: real} if real else {})
        # tinygrad takes any GPU that it does not know to have RDNA 3's matrix products.
        if not target.arch.startswith(WITH_MATRIX_PRODUCTS):
            self.tensor_cores = []
