; RUN: --stop-after=layout --verify --mcpu=gfx950

define float @from_fp8(i32 %bytes, float %scale) {
  %value = call float @llvm.amdgcn.cvt.scalef32.f32.fp8(i32 %bytes, float %scale, i32 2)
  ret float %value
}

define <2 x i16> @to_fp8(<2 x i16> %old, float %x, float %y, float %scale) {
  %bytes = call <2 x i16> @llvm.amdgcn.cvt.scalef32.pk.fp8.f32(<2 x i16> %old, float %x, float %y, float %scale, i1 true)
  ret <2 x i16> %bytes
}
