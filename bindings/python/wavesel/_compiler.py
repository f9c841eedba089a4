"""Compiling and explaining."""

import json
import shlex
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from . import _native

Flags = str | Sequence[str]


@dataclass(frozen=True)
class Diagnostic:
    """An error. `text` is what the command prints, and `message` its first line."""

    text: str
    message: str
    function: str | None
    line: int | None
    column: int | None


class CompileError(Exception):
    """The input is malformed, or asks for what is not supported."""

    def __init__(self, errors: Sequence[Diagnostic]) -> None:
        super().__init__(errors)
        self.errors = tuple(errors)

    def __str__(self) -> str:
        return "\n".join(error.text for error in self.errors)


@dataclass(frozen=True)
class Remark:
    """A decision of the compiler, such as whether two loads were merged."""

    text: str
    kind: str
    taken: bool
    function: str
    line: int | None


@dataclass(frozen=True)
class Statistics:
    """What one function costs. Scratch is for each lane, LDS for each workgroup, and occupancy counts waves."""

    function: str
    code_bytes: int
    instructions: int
    sgprs: int
    vgprs: int
    spilled_sgprs: int
    spilled_vgprs: int
    scratch_bytes: int
    lds_bytes: int
    occupancy: int


@dataclass(frozen=True)
class Output:
    """Either `text` or `object` is empty. It has `errors` only with `--keep-going`, and `remarks` with `--remarks`."""

    text: str = field(repr=False)
    object: bytes = field(repr=False)
    statistics: tuple[Statistics, ...]
    remarks: tuple[Remark, ...]
    errors: tuple[Diagnostic, ...]
    dumps: str = field(repr=False)


@dataclass(frozen=True)
class Explanation:
    """What each IR instruction became. It prints as `wavesel explain` does, and `functions` is that command's JSON."""

    text: str = field(repr=False)
    functions: list[dict[str, Any]] = field(repr=False)

    def __str__(self) -> str:
        return self.text


class Compiler:
    """Holds checked flags and loaded patterns. Any number of threads may use one at the same time.

    The flags are the command's, as a list or as a shell would split them. Wrong ones raise `ValueError`.
    """

    def __init__(self, flags: Flags = ()) -> None:
        self._flags = shlex.split(flags) if isinstance(flags, str) else list(flags)
        # Threads do not survive a fork, so there are more only for who asks.
        self._native = _native.Compiler(["--jobs=1", *self._flags])
        for warning in self._native.warnings:
            warnings.warn(warning.removeprefix("warning: "), stacklevel=2)

    def __reduce__(self) -> tuple[type["Compiler"], tuple[list[str]]]:
        return Compiler, (self._flags,)

    def compile(self, ir: str | bytes, name: str = "<input>") -> Output:
        """Raises `CompileError`, unless `--keep-going` has left something to return."""
        text, elf, described = self._native.compile(name, as_bytes(ir))
        rest = json.loads(described)
        errors = tuple(Diagnostic(**error) for error in rest["errors"])
        if errors and not (text or elf):
            raise CompileError(errors)
        statistics = tuple(Statistics(*(it[key.name] for key in fields(Statistics))) for it in rest["statistics"])
        remarks = tuple(
            Remark(line, it["kind"], it["taken"], it["function"], it["position"] and it["position"]["line"])
            for line, it in rest["remarks"]
        )
        return Output(text, elf, statistics, remarks, errors, rest["dumps"])

    def explain(self, ir: str | bytes, name: str = "<input>") -> Explanation:
        """Raises `CompileError` if any function is refused."""
        explained = json.loads(self._native.explain(name, as_bytes(ir)))
        if explained["errors"]:
            raise CompileError([Diagnostic(**error) for error in explained["errors"]])
        return Explanation(explained["text"], explained["functions"])


def compile(ir: str | bytes, flags: Flags = (), name: str = "<input>") -> Output:
    """Compiles IR text, which diagnostics call `name`."""
    return Compiler(flags).compile(ir, name)


def explain(ir: str | bytes, flags: Flags = (), name: str = "<input>") -> Explanation:
    """Sets each instruction of IR text beside what it became."""
    return Compiler(flags).explain(ir, name)


def as_bytes(text: str | bytes) -> bytes:
    return text.encode(errors="surrogateescape") if isinstance(text, str) else bytes(text)
