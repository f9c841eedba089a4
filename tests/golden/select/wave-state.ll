; RUN: --mcpu=gfx1201 --verify --keep-going --stop-after=layout
define amdgpu_cs void @state(i32 %x) {
  call void @llvm.amdgcn.s.setreg(i32 2049, i32 %x)
  call void @llvm.amdgcn.s.sleep.var(i32 %x)
  call void @llvm.amdgcn.s.ttracedata(i32 %x)
  call void @llvm.amdgcn.s.ttracedata.imm(i16 1000)
  ret void
}

; The product is not fused with the sum.
define amdgpu_ps float @fenced(float %x, float %y) {
  %product = fmul fast float %x, %y
  %kept = call float @llvm.arithmetic.fence.f32(float %product)
  %sum = fadd fast float %kept, %x
  ret float %sum
}

; The mode may be another than to the nearest.
define amdgpu_ps float @dynamic(float %x) strictfp {
  %sum = call float @llvm.experimental.constrained.fadd.f32(float %x, float 1.0, metadata !"round.dynamic", metadata !"fpexcept.ignore")
  ret float %sum
}
