; RUN: run %s --launch reciprocal-root.json --mcpu gfx803
; RUN: run %s --launch reciprocal-root.json --mcpu gfx1030
; RUN: --mcpu gfx900
; The reciprocal of a root is one instruction where the flags allow it.

define float @approximate(float %x) {
  %root = call afn float @llvm.sqrt.f32(float %x)
  %r = fdiv afn float 1.0, %root
  ret float %r
}

define half @half(half %x) {
  %root = call afn half @llvm.sqrt.f16(half %x)
  %r = fdiv afn half 1.0, %root
  ret half %r
}

define float @contracted(float %x) {
  %root = call contract float @llvm.amdgcn.sqrt.f32(float %x)
  %r = call contract float @llvm.amdgcn.rcp.f32(float %root)
  ret float %r
}

define float @apart(float %x) {
  %root = call float @llvm.amdgcn.sqrt.f32(float %x)
  %r = call float @llvm.amdgcn.rcp.f32(float %root)
  ret float %r
}
