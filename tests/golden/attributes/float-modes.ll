; RUN: --mcpu=gfx900 --verify
define float @divide(float %x, float %y) "denormal-fp-math"="ieee,dynamic" {
  %quotient = fdiv float %x, %y
  ret float %quotient
}

; The first product depends on the mode, and the second does not.
define <2 x float> @fold() "denormal-fp-math"="dynamic" {
  %products = fmul <2 x float> <float 0x3810000000000000, float 3.0>, splat (float 0.5)
  ret <2 x float> %products
}

define float @inputs_flushed() "denormal-fp-math"="ieee,preserve-sign" {
  %product = fmul float 0x3800000000000000, 4.0
  ret float %product
}

define float @median(float %x) "amdgpu-dx10-clamp"="false" {
  %square = fmul float %x, %x
  %unit = call float @llvm.amdgcn.fmed3.f32(float %square, float 0.0, float 1.0)
  ret float %unit
}

; The callee has made no promise about signed zeros, so this is no negation.
define float @caller(float %x) "no-signed-zeros-fp-math"="true" {
  %result = call float @callee(float %x)
  ret float %result
}

define internal float @callee(float %x) {
  %difference = fsub float 0.0, %x
  ret float %difference
}
