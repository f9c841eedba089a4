import subprocess
import sys

import numpy as np
import pytest
from tinygrad import Context, Device, Tensor, TinyJit, Variable
from tinygrad.device import CompileError
from tinygrad.helpers import Target

import wavesel.tinygrad
from wavesel.tinygrad._renderer import WaveselCompiler, WaveselRenderer

# An AMD device whose constructor only sets up what chooses a renderer, since the real one opens a GPU.
WITHOUT_GPU = """
import sys
from tinygrad.device import Compiled, Device
from tinygrad.runtime import ops_amd
renderers = [ops_amd.HIPRenderer, ops_amd.AMDLLVMRenderer]
ops_amd.AMDDevice.__init__ = lambda self, name: Compiled.__init__(self, name, None, renderers, None, arch="gfx1201")
early = Device["AMD"]
import wavesel.tinygrad
for device in early, Device["AMD:1"]:
    assert type(device.renderer) is wavesel.tinygrad.WaveselRenderer
    assert device.compiler.compile("define amdgpu_kernel void @k() { ret void }").startswith(b"\\x7fELF")
assert not [name for name in sys.modules if name.endswith((".llvm", ".compiler_llvm"))]
"""


def test_one_import_changes_the_amd_device():
    subprocess.run([sys.executable, "-c", WITHOUT_GPU], check=True)


@pytest.mark.parametrize("gpu", ["gfx942", "gfx1100", "gfx1201"])
def test_products_of_halves_use_the_matrix_units(gpu):
    a, b = np.random.default_rng(2).integers(-3, 4, (2, 32, 32)).astype(np.float16)
    with Context(DEV=f"WAVESEL::{gpu}"):
        assert Device.default.renderer.target.arch == gpu and Device.default.renderer.tensor_cores
        assert (Tensor(a).matmul(Tensor(b), dtype="float32").numpy() == a.astype(np.float32) @ b).all()


def test_variables_are_passed_by_value():
    with Context(DEV="WAVESEL"):
        data, total = Tensor(np.arange(10, dtype=np.int32)).realize(), TinyJit(lambda part: part.sum().realize())
        assert [total(data[: Variable("n", 1, 10).bind(n)]).item() for n in (3, 5, 9, 2)] == [3, 10, 36, 1]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("%v = call i64 @llvm.amdgcn.dispatch.id()", "the dispatch id"),
        ("%v = load i64, ptr addrspace(1) @other", "no other function or variable"),
        ("%v = frobnicate", "<tinygrad>:3"),
    ],
)
def test_what_the_loader_cannot_start_is_refused(line, words):
    ir = f"""@other = addrspace(1) global i64 1
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {{
          {line}
          store i64 %v, ptr addrspace(1) %out
          ret void
        }}"""
    with pytest.raises(CompileError, match=words):
        WaveselCompiler("gfx1100").compile(ir)


def test_emulate_sets_the_default_device():
    with Context(DEV=""):
        wavesel.tinygrad.emulate("gfx1151")
        assert Device.DEFAULT == "WAVESEL" and (Tensor([1, 2]) * 3).tolist() == [3, 6]


def test_a_gpu_without_matrix_products_gets_none():
    assert [bool(WaveselRenderer(Target(arch=gpu)).tensor_cores) for gpu in ("gfx1030", "gfx1100")] == [False, True]
