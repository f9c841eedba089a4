; RUN: --mcpu=gfx1100 --stop-after=layout --disable=hints
; RUN: --mcpu=gfx1151 --stop-after=layout --disable=hints --mattr=+wavefrontsize64
; RUN: --mcpu=gfx1201 --stop-after=layout --disable=hints

define amdgpu_ps void @transcendental_then_export(float %x) {
  %inverse = call float @llvm.amdgcn.rcp.f32(float %x)
  %sum = fadd float %inverse, %x
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %sum, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

define amdgpu_ps float @mask_written_again(float %x, float %y) {
  %less = fcmp olt float %x, %y
  %first = select i1 %less, float 2.0, float %y
  %again = fcmp olt float %first, %x
  %second = select i1 %again, float 4.0, float %x
  ret float %second
}
