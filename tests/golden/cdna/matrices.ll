; RUN: --mcpu=gfx908 --stop-after=layout --verify
; RUN: --mcpu=gfx942 --stop-after=layout --verify
; RUN: --mcpu=gfx900 --stop-after=layout --function=in_a_loop

; The sum stays in its registers from one turn to the next.
define amdgpu_kernel void @in_a_loop(ptr addrspace(1) %out, <4 x half> %a, i32 %turns) {
entry:
  br label %loop
loop:
  %sum = phi <4 x float> [ zeroinitializer, %entry ], [ %next, %loop ]
  %turn = phi i32 [ 0, %entry ], [ %later, %loop ]
  %next = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %sum, i32 0, i32 0, i32 0)
  %later = add i32 %turn, 1
  %again = icmp ult i32 %later, %turns
  br i1 %again, label %loop, label %exit
exit:
  store <4 x float> %next, ptr addrspace(1) %out
  ret void
}

; The arithmetic on %x goes between the product and its reader.
define amdgpu_ps float @filled(float %a, float %x) {
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> zeroinitializer, i32 2, i32 1, i32 3)
  %first = extractelement <4 x float> %d, i32 0
  %square = fmul float %first, %first
  %y = fmul float %x, %x
  %z = fmul float %y, %y
  %result = fadd float %square, %z
  ret float %result
}

; The product writes the lanes that are off too, and those are the caller's.
define <4 x float> @in_some_lanes(float %a, <4 x float> %c, i1 %enters) {
entry:
  br i1 %enters, label %product, label %join
product:
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %a, <4 x float> %c, i32 0, i32 0, i32 0)
  br label %join
join:
  %result = phi <4 x float> [ %c, %entry ], [ %d, %product ]
  ret <4 x float> %result
}
