; RUN: --mcpu=gfx700 --stop-after=build
; RUN: --mcpu=gfx900 --stop-after=build
; The unused first input has no registers, and integer results come from the first lane.
define amdgpu_ps { i32, float } @pixel(<2 x float> %unused, i32 inreg %uniform, <2 x i32> %used) {
  %x = extractelement <2 x i32> %used, i32 1
  %y = bitcast i32 %uniform to float
  %first = insertvalue { i32, float } poison, i32 %x, 0
  %both = insertvalue { i32, float } %first, float %y, 1
  ret { i32, float } %both
}

; Halves travel in pairs from gfx8, and as floats before.
define half @halves(<3 x half> %v) {
  %last = extractelement <3 x half> %v, i32 2
  ret half %last
}

define signext i8 @extended(i8 zeroext %x, i8 inreg %y) {
  %sum = add i8 %x, %y
  ret i8 %sum
}
