; RUN: --mcpu=gfx950 --stop-after=layout --verify

; A factor of fp4 takes four of its eight dwords.
define amdgpu_ps <4 x float> @scaled(<8 x i32> %a, <8 x i32> %b, <4 x float> %c, i32 %scale) {
  %d = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v8i32.v8i32(<8 x i32> %a, <8 x i32> %b, <4 x float> %c, i32 1, i32 4, i32 3, i32 %scale, i32 0, i32 %scale)
  ret <4 x float> %d
}

define amdgpu_ps <2 x float> @transposed(ptr addrspace(3) %p) {
  %halves = call <4 x half> @llvm.amdgcn.ds.read.tr16.b64.v4f16(ptr addrspace(3) %p)
  %words = bitcast <4 x half> %halves to <2 x float>
  ret <2 x float> %words
}
