; RUN: --mcpu gfx900 --keep-going
; RUN: --mcpu gfx1030 --keep-going
define i32 @broadcast(i32 %x) {
  %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 %x, i32 %x, i32 322, i32 15, i32 15, i1 false)
  ret i32 %r
}

define i32 @share(i32 %x) {
  %r = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %x, i32 337, i32 15, i32 15, i1 false)
  ret i32 %r
}

define amdgpu_ps float @attribute(i32 inreg %m0) {
  %r = call float @llvm.amdgcn.interp.mov(i32 0, i32 0, i32 33, i32 %m0)
  ret float %r
}

define amdgpu_vs void @target(float %x) {
  call void @llvm.amdgcn.exp.f32(i32 10, i32 15, float %x, float %x, float %x, float %x, i1 true, i1 false)
  ret void
}

; Only the low 16 bits are the pattern.
define i32 @swizzle(i32 %x) {
  %r = call i32 @llvm.amdgcn.ds.swizzle(i32 %x, i32 -32768)
  ret i32 %r
}
