; RUN: --stop-after=layout --verify --mcpu=gfx1100
; RUN: run %s --invent --seeds 1 --mcpu=gfx1100 --against=--mcpu=gfx1201

define amdgpu_ps float @interpolated(i32 inreg %primitive, float %i, float %j) {
  %plane = call float @llvm.amdgcn.lds.param.load(i32 1, i32 2, i32 %primitive)
  %first = call float @llvm.amdgcn.interp.inreg.p10(float %plane, float %i, float %plane)
  %value = call float @llvm.amdgcn.interp.inreg.p2(float %plane, float %j, float %first)
  ret float %value
}
