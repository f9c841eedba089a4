; RUN: run %s --launch loaded.json --mcpu gfx1030 --patterns loaded.td
; RUN: --mcpu gfx1030 --patterns loaded.td
; Loaded rules are emitted with the modifiers that they name, and with no others.

define float @plain_mix(float %x) {
  %r = call float @llvm.fma.f32(float %x, float %x, float %x)
  ret float %r
}

define float @high_mix(<2 x half> %h, float %y) {
  %high = extractelement <2 x half> %h, i32 1
  %x = fpext half %high to float
  %r = fsub float %y, %x
  ret float %r
}

define i32 @high_factor(i32 %x, i32 %y) {
  %high = lshr i32 %x, 16
  %low = and i32 %y, 65535
  %r = mul i32 %high, %low
  ret i32 %r
}

define i32 @swapped(i32 %x) {
  %r = call i32 @llvm.fshr.i32(i32 %x, i32 %x, i32 16)
  ret i32 %r
}

define i32 @bytes(i32 %x, i32 %y) {
  %a = lshr i32 %x, 24
  %b = ashr i32 %y, 16
  %both = xor i32 %a, %b
  %r = shl i32 %both, 16
  ret i32 %r
}

define amdgpu_kernel void @doubled(ptr addrspace(1) %out, float %x) "amdgpu-ieee"="false" "denormal-fp-math"="preserve-sign,preserve-sign" {
  %whole = call float @llvm.floor.f32(float %x)
  %r = fmul nsz float %whole, 2.0
  store float %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @accesses(ptr addrspace(1) %p) {
  %aligned = load volatile i32, ptr addrspace(1) %p, align 16
  %next = getelementptr i32, ptr addrspace(1) %p, i32 1
  store i32 %aligned, ptr addrspace(1) %next, align 4
  store i32 7, ptr addrspace(1) %p, align 16
  ret void
}
