; RUN: --remarks --stop-after=workarounds --mattr=+buggy-sbuffer-xn
; RUN: --remarks --stop-after=workarounds --mattr=+buggy-sbuffer-xn --function=trusted --disable=shrink-sbuffer
; RUN: --remarks --stop-after=workarounds --mcpu=gfx803
; KEEP: remarks workaround

define amdgpu_ps <4 x float> @unaligned(<4 x i32> inreg %buffer) {
  %value = call <4 x float> @llvm.amdgcn.s.buffer.load.v4f32(<4 x i32> %buffer, i32 16, i32 0)
  ret <4 x float> %value
}

define amdgpu_ps <4 x float> @aligned(<4 x i32> inreg %buffer) "wavesel-buffer-align"="16" {
  %value = call <4 x float> @llvm.amdgcn.s.buffer.load.v4f32(<4 x i32> %buffer, i32 16, i32 0)
  ret <4 x float> %value
}

define amdgpu_ps <4 x float> @trusted(<4 x i32> inreg %buffer) "amdgpu-shrink-buggy-sbuffer-opcodes" {
  %value = call <4 x float> @llvm.amdgcn.s.buffer.load.v4f32(<4 x i32> %buffer, i32 16, i32 0)
  ret <4 x float> %value
}
