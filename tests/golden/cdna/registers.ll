; RUN: --mcpu=gfx908 --stop-after=layout --verify
; RUN: --mcpu=gfx90a --stop-after=layout --verify
; RUN: --mcpu=gfx90a --stop-after=fixup --function=in_agprs
; RUN: --mcpu=gfx906 --stop-after=layout --function=in_agprs

define i32 @in_agprs(i32 %x, i32 inreg %y) {
  %z = call i32 asm "; $0 from $1, $2 and $3", "=a,a,a,a"(i32 %x, i32 %y, i32 1000)
  ret i32 %z
}

; On gfx90a the amount may not stay in v7 while v8 is unused.
define i64 @shift_by_v7(i64 %x, [5 x i32] %unused, i32 %amount) {
  %wide = zext i32 %amount to i64
  %shifted = shl i64 %x, %wide
  ret i64 %shifted
}

define <2 x float> @packed(<2 x float> %x, <2 x float> %y) {
  %product = fmul <2 x float> %x, %y
  ret <2 x float> %product
}

; On gfx908 what does not fit in eight VGPRs goes to AGPRs, and not to scratch.
define amdgpu_kernel void @parked(ptr addrspace(1) %p) "amdgpu-num-vgpr"="8" {
  %a = load volatile <4 x i32>, ptr addrspace(1) %p
  %b = load volatile <4 x i32>, ptr addrspace(1) %p
  store volatile <4 x i32> %a, ptr addrspace(1) %p
  store volatile <4 x i32> %b, ptr addrspace(1) %p
  ret void
}
