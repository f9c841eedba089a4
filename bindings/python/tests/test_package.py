import array
import ctypes
import pickle
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import wavesel

SCALE = """
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @scale(ptr addrspace(1) %data, float %factor) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %data, i32 %lane
  %old = load float, ptr addrspace(1) %at
  %new = fmul float %old, %factor
  store float %new, ptr addrspace(1) %at
  ret void
}
"""
WAIT = """
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @wait(ptr addrspace(1) %flag) {
  br label %again
again:
  %seen = load volatile i8, ptr addrspace(1) %flag
  %set = icmp ne i8 %seen, 0
  br i1 %set, label %end, label %again
end:
  ret void
}
"""
REFUSED = "define void @refused() naked {\n  ret void\n}\n"


@pytest.mark.parametrize("flags", ["-mcpu=gfx1100", ["--mcpu", "gfx942", "-filetype=obj"]])
def test_compiled_code_runs_on_arrays(flags):
    data = np.arange(6, dtype=np.float32).reshape(2, 3)
    outcome = wavesel.run(wavesel.compile(SCALE, flags), "scale", [data, np.float32(2)], grid=[np.int64(6)])
    assert data.tolist() == [[0, 2, 4], [6, 8, 10]]
    assert outcome.cycles > outcome.instructions > 0


def test_running_needs_no_numpy():
    data = array.array("f", [1.5])
    wavesel.run(wavesel.compile(SCALE).text, "scale", [data, ctypes.c_float(4)])
    assert list(data) == [6]


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ([np.ones(4, np.float32), 2.0], TypeError, "argument 1 has no size"),
        ([np.ones(8, np.float32)[::2], np.float32(2)], ValueError, "not contiguous"),
        ([np.ones(4, np.float32), np.float64(2)], wavesel.RunError, "has 4 bytes"),
        ([np.ones(4, np.float32).tobytes(), np.float32(2)], wavesel.RunError, "read-only"),
        ([np.ones(3, np.float32), np.float32(2)], wavesel.RunError, "lane 3"),
    ],
)
def test_a_wrong_launch_names_its_cause(arguments, error, words):
    with pytest.raises(error, match=words):
        wavesel.run(wavesel.compile(SCALE), "scale", arguments, grid=[4])


def test_errors_have_places_and_survive_pickling():
    with pytest.raises(wavesel.CompileError, match="bad.ll:2") as caught:
        wavesel.compile("define i32 @f() {\n  ret i32 %missing\n}", name="bad.ll")
    assert [error.line for error in pickle.loads(pickle.dumps(caught.value)).errors] == [2]
    with pytest.raises(wavesel.CompileError, match="naked"):
        wavesel.explain(SCALE + REFUSED)


def test_keep_going_returns_the_rest():
    output = wavesel.compile(SCALE + REFUSED, "--keep-going --remarks")
    assert [error.function for error in output.errors] == ["refused"]
    assert [(it.function, it.vgprs > 0) for it in output.statistics] == [("scale", True)]
    assert output.remarks and all(remark.kind in remark.text for remark in output.remarks)


def test_flags_are_checked():
    with pytest.raises(ValueError, match="-enable-frobnication"):
        wavesel.Compiler("-enable-frobnication")
    with pytest.warns(UserWarning, match="only tunes LLVM"):
        wavesel.Compiler("-enable-misched=0")


def test_explain_gives_text_and_data():
    explanation = pickle.loads(pickle.dumps(wavesel.Compiler("-mcpu=gfx1030"))).explain(SCALE)
    (product,) = [entry for entry in explanation.functions[0]["entries"] if entry["name"] == "%new"]
    assert product["code"][-1]["text"].startswith("v_mul_f32") and product["code"][-1]["text"] in str(explanation)


COMPILER = wavesel.Compiler()
WAITING = COMPILER.compile(WAIT)


def spin():
    with pytest.raises(wavesel.RunError, match="steps"):
        wavesel.run(WAITING, "wait", [bytearray(1)], steps=100_000)


LARGE = "".join(SCALE.split("\n", 2)[2].replace("@scale", f"@scale{number}") for number in range(200))


@pytest.mark.parametrize("work", [spin, lambda: COMPILER.compile(LARGE), lambda: COMPILER.explain(LARGE)])
def test_other_threads_run_meanwhile(work):
    """With switching off, this thread goes on before the other has ended only if that one lets go of the lock."""
    ended, interval = [], sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=lambda: ended.append(work()))
        thread.start()
        assert not ended
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert len(ended) == 1


def test_the_command_is_installed():
    command = Path(sys.executable).with_name("wavesel")
    done = subprocess.run([command, "-mcpu=gfx1201"], input=SCALE, capture_output=True, text=True, check=True)
    assert done.stdout == wavesel.compile(SCALE, "-mcpu=gfx1201").text
    assert subprocess.run([command, "--no-such-flag"], capture_output=True, check=False).returncode == 2


def test_memory_that_is_written_cannot_be_passed_twice():
    kernel = """target triple = "amdgcn-amd-amdhsa"
    define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) {
      store i32 1, ptr addrspace(1) %a
      ret void
    }"""
    data = np.zeros(2, np.int32)
    with pytest.raises(wavesel.RunError, match="shares memory"):
        wavesel.run(wavesel.compile(kernel), "k", [data, data])
    assert list(data) == [0, 0]
    wavesel.run(wavesel.compile(kernel), "k", [data[:1], data[1:]])
    assert list(data) == [1, 0]
