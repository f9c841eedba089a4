; RUN: --mcpu=gfx1100 --stop-after=layout --verify
; RUN: --mcpu=gfx1030 --stop-after=layout --function=signed_by_unsigned

define amdgpu_ps <8 x float> @signed_by_unsigned(<4 x i32> %a, <4 x i32> %b, <8 x i32> %c) {
  %d = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %a, i1 false, <4 x i32> %b, <8 x i32> %c, i1 true)
  %bits = bitcast <8 x i32> %d to <8 x float>
  ret <8 x float> %bits
}

define amdgpu_ps <16 x half> @both_halves(<16 x half> %a, <16 x half> %b, <16 x half> %c) {
  %low = call <16 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16.tied.v16f16.v16f16(<16 x half> %a, <16 x half> %b, <16 x half> %c, i1 false)
  %high = call <16 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16.tied.v16f16.v16f16(<16 x half> %b, <16 x half> %a, <16 x half> %low, i1 true)
  ret <16 x half> %high
}

; The product writes the lanes that are off too, so its result may not be where they keep %c.
define amdgpu_ps <8 x float> @in_some_lanes(<16 x half> %a, <8 x float> %c, i32 %enters) {
entry:
  %is_on = icmp ne i32 %enters, 0
  br i1 %is_on, label %product, label %join
product:
  %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v16f16(<16 x half> %a, <16 x half> %a, <8 x float> %c)
  br label %join
join:
  %sum = phi <8 x float> [ %d, %product ], [ %c, %entry ]
  ret <8 x float> %sum
}
