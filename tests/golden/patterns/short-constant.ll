; RUN: --patterns short-constant.td --verify --function fits --stop-after select
; RUN: --patterns short-constant.td --function too_large
; The instruction extends the sign of its 16 bits, so a number that fits only without one is refused.

define amdgpu_ps i32 @fits(i32 inreg %x) {
  %sum = add i32 %x, -32768
  ret i32 %sum
}

define amdgpu_ps i32 @too_large(i32 inreg %x) {
  %sum = add i32 %x, 32768
  ret i32 %sum
}
