; RUN: --mcpu=gfx700 --stop-after=select
; RUN: --mcpu=gfx1030 --stop-after=select
; RUN: --mcpu=gfx1030 --mattr=+wavefrontsize64 --stop-after=select --function per_lane
; An operation is scalar unless it is per-lane, has no scalar form, or is fed from a VGPR.

define amdgpu_ps i32 @uniform(i32 inreg %x, i32 inreg %y) {
  %shifted = shl i32 %x, 2
  %sum = add i32 %shifted, %y
  %less = icmp ult i32 %sum, 100
  %result = select i1 %less, i32 %x, i32 7
  ret i32 %result
}

define i32 @per_lane(i32 %x, i32 %y) {
  %shifted = shl i32 %x, 2
  %sum = add i32 %shifted, %y
  %less = icmp ult i32 %sum, 100
  %result = select i1 %less, i32 %x, i32 7
  ret i32 %result
}

define i32 @shared_shift_is_not_repeated(i32 %x, i32 %y) {
  %shifted = shl i32 %x, 2
  %sum = add i32 %shifted, %y
  %result = mul i32 %sum, %shifted
  ret i32 %result
}

define amdgpu_ps float @fed_from_a_vgpr(float inreg %x, i32 inreg %y) {
  %whole = fptosi float %x to i32
  %masked = and i32 %whole, %y
  %result = sitofp i32 %masked to float
  ret float %result
}
