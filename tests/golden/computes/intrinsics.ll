; RUN: run %s --launch intrinsics.json --verify --mcpu gfx1030
; RUN: run %s --launch intrinsics.json --verify --mcpu gfx1100 --mattr=+wavefrontsize64
; The expected values were worked out with exact fractions.

define i32 @signed_to_bfloat(i32 %x) {
  %f = sitofp i32 %x to bfloat
  %b = bitcast bfloat %f to i16
  %r = zext i16 %b to i32
  ret i32 %r
}

define i32 @fused_bfloat(i32 %x) {
  %low = trunc i32 %x to i16
  %m = and i16 %low, 127
  %n = or i16 %m, 16256
  %a = bitcast i16 %n to bfloat
  %f = call bfloat @llvm.fma.bf16(bfloat %a, bfloat 0xR3FC0, bfloat 0xRA000)
  %b = bitcast bfloat %f to i16
  %r = zext i16 %b to i32
  ret i32 %r
}

define i32 @fixed_product(i32 %x) {
  %r = call i32 @llvm.smul.fix.sat.i32(i32 %x, i32 -196609, i32 16)
  ret i32 %r
}

define i32 @quad_mask(i32 %x) {
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
  %r = call i32 @llvm.amdgcn.s.quadmask.i32(i32 %first)
  ret i32 %r
}

define i32 @replicated(i32 %x) {
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
  %l = call i64 @llvm.amdgcn.s.bitreplicate(i32 %first)
  %h = lshr i64 %l, 18
  %r = trunc i64 %h to i32
  ret i32 %r
}

define i32 @least(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.umin.i32(i32 %x, i32 0)
  ret i32 %r
}

define i32 @difference(i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.sub.i32(i32 %x, i32 0)
  ret i32 %r
}

define i32 @eights(i32 %x) {
  %r = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %x, i32 342391)
  ret i32 %r
}

define i32 @strict(i32 %x) {
  %f = call float @llvm.experimental.constrained.uitofp.f32.i32(i32 %x, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %c = call i1 @llvm.experimental.constrained.fcmp.f32(float %f, float 1.0e9, metadata !"ogt", metadata !"fpexcept.strict")
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @odd_power(i32 %x) {
  %n = and i32 %x, 7
  %f = call float @llvm.powi.f32.i32(float -2.0, i32 %n)
  %g = call float @llvm.rint.f32(float %f)
  %r = fptosi float %g to i32
  ret i32 %r
}

define i32 @towardzero(i32 %x) {
  %m = and i32 %x, -2139095041
  %n = or i32 %m, 1056964608
  %f = bitcast i32 %n to float
  %h = call half @llvm.fptrunc.round.f16.f32(float %f, metadata !"round.towardzero")
  %b = bitcast half %h to i16
  %r = zext i16 %b to i32
  ret i32 %r
}

define i32 @upward(i32 %x) {
  %m = and i32 %x, -2139095041
  %n = or i32 %m, 1056964608
  %f = bitcast i32 %n to float
  %h = call half @llvm.fptrunc.round.f16.f32(float %f, metadata !"round.upward")
  %b = bitcast half %h to i16
  %r = zext i16 %b to i32
  ret i32 %r
}

define i32 @downward(i32 %x) {
  %m = and i32 %x, -2139095041
  %n = or i32 %m, 1056964608
  %f = bitcast i32 %n to float
  %h = call half @llvm.fptrunc.round.f16.f32(float %f, metadata !"round.downward")
  %b = bitcast half %h to i16
  %r = zext i16 %b to i32
  ret i32 %r
}
