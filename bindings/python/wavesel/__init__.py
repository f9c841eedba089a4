"""A back end for AMD GPUs: LLVM IR in, machine code out, without LLVM."""

from ._compiler import CompileError, Compiler, Diagnostic, Explanation, Output, Remark, Statistics, compile, explain
from ._emulator import Local, Outcome, RunError, run
from ._native import VERSION as __version__

__all__ = [
    "CompileError",
    "Compiler",
    "Diagnostic",
    "Explanation",
    "Local",
    "Outcome",
    "Output",
    "Remark",
    "RunError",
    "Statistics",
    "__version__",
    "compile",
    "explain",
    "run",
]
