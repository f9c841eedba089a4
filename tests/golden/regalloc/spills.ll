; RUN: --mcpu=gfx900 --verify --remarks

; Six values do not fit in four VGPRs. The kernel gets scratch only because of that.
define amdgpu_kernel void @vector(ptr addrspace(1) %p) "amdgpu-num-vgpr"="4" {
  %v0 = call i32 asm sideeffect "; define $0", "=v"()
  %v1 = call i32 asm sideeffect "; define $0", "=v"()
  %v2 = call i32 asm sideeffect "; define $0", "=v"()
  %v3 = call i32 asm sideeffect "; define $0", "=v"()
  %v4 = call i32 asm sideeffect "; define $0", "=v"()
  %v5 = call i32 asm sideeffect "; define $0", "=v"()
  call void asm sideeffect "; use $0", "v"(i32 %v0)
  call void asm sideeffect "; use $0", "v"(i32 %v1)
  call void asm sideeffect "; use $0", "v"(i32 %v2)
  call void asm sideeffect "; use $0", "v"(i32 %v3)
  call void asm sideeffect "; use $0", "v"(i32 %v4)
  call void asm sideeffect "; use $0", "v"(i32 %v5)
  ret void
}

; The lanes that hold spilled SGPRs are the caller's, active or not, and so is the return address.
define void @scalar() "amdgpu-num-sgpr"="24" {
  %a = call <8 x i32> asm sideeffect "; define $0", "=s"()
  %b = call <8 x i32> asm sideeffect "; define $0", "=s,~{s30}"()
  call void asm sideeffect "; use $0", "s"(<8 x i32> %b)
  call void asm sideeffect "; use $0", "s"(<8 x i32> %a)
  ret void
}
