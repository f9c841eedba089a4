; What the rules of the `dsl` target are tried on: common operations, per-lane and uniform.
define amdgpu_ps float @f(i32 inreg %s, i32 %x, i32 %y, float %a, float %b, ptr addrspace(1) %p) {
  %power = shl i32 1, %x
  %ones = sub i32 %power, 1
  %mask = shl i32 %ones, %y
  %uniform = add i32 %s, 7
  %product = mul i32 %mask, %uniform
  %low = and i32 %product, 255
  %flipped = xor i32 %x, %y
  %either = or i32 %low, %flipped
  %less = icmp slt i32 %either, %y
  %difference = sub i32 %x, %either
  %wide = zext i32 %difference to i64
  %loaded = load i64, ptr addrspace(1) %p
  %sum = add i64 %wide, %loaded
  store i64 %sum, ptr addrspace(1) %p
  %scaled = fmul float %a, 2.0
  %total = fadd float %scaled, %b
  %result = select i1 %less, float %total, float %a
  ret float %result
}
