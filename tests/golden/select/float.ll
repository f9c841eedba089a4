; RUN: --stop-after=fixup
; Signs become source modifiers. A product and a sum fuse only where the flags or the denormal mode allow it.

define float @modifiers(float %x, float %y, float %z) {
  %magnitude = call float @llvm.fabs.f32(float %x)
  %negative = fneg float %magnitude
  %minus = fneg float %z
  %result = call float @llvm.fma.f32(float %negative, float %y, float %minus)
  ret float %result
}

define float @strict(float %x, float %y, float %z) {
  %product = fmul float %x, %y
  %sum = fadd float %product, %z
  ret float %sum
}

define float @contracted(float %x, float %y, float %z) {
  %product = fmul contract float %x, %y
  %sum = fsub contract float %z, %product
  ret float %sum
}

define float @flushing(float %x, float %y, float %z) "denormal-fp-math-f32"="preserve-sign" {
  %product = fmul float %x, %y
  %sum = fadd float %product, %z
  ret float %sum
}

define float @zero_keeps_its_sign(float %x) {
  %sum = fadd float %x, 0.0
  ret float %sum
}

define float @clamped(float %x, float %y) {
  %sum = fadd float %x, %y
  %raised = call float @llvm.maxnum.f32(float %sum, float 0.0)
  %result = call float @llvm.minnum.f32(float %raised, float 1.0)
  ret float %result
}
