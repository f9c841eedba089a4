; RUN: --stop-after=layout --verify --mcpu=gfx1100
; RUN: run %s --invent --seeds 1 --mcpu=gfx1100 --against=--mcpu=gfx1201

define amdgpu_ps float @interpolated(i32 inreg %primitive, float %i, float %j) {
  %plane = call float @llvm.amdgcn.lds.param.load(i32 1, i32 2, i32 %primitive)
  %first = call float @llvm.amdgcn.interp.inreg.p10(float %plane, float %i, float %plane)
  %value = call float @llvm.amdgcn.interp.inreg.p2(float %plane, float %j, float %first)
  ret float %value
}

; Each lane of a pair exports a colour of its neighbour, which may be a helper.
define amdgpu_ps void @dual_source(i32 %first, i32 %second) {
  %moved = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %first, i32 14570689)
  call void @llvm.amdgcn.exp.i32(i32 21, i32 1, i32 %moved, i32 poison, i32 poison, i32 poison, i1 false, i1 false)
  call void @llvm.amdgcn.exp.i32(i32 22, i32 1, i32 %second, i32 poison, i32 poison, i32 poison, i1 true, i1 false)
  ret void
}
