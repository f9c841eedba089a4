; RUN: run %s --launch drivers.json --mtriple amdgcn-- --mcpu gfx900
; RUN: run %s --launch drivers.json --mtriple amdgcn-- --mcpu gfx1030
; RUN: run %s --launch drivers.json --mtriple amdgcn-amd-amdpal --mcpu gfx900
; RUN: run %s --launch drivers.json --mtriple amdgcn-amd-amdpal --mcpu gfx1030
; RUN: run %s --launch drivers-mesa.json --mtriple amdgcn-mesa-mesa3d --mcpu gfx900
; RUN: run %s --launch drivers-mesa.json --mtriple amdgcn-mesa-mesa3d --mcpu gfx1030

; Each kind of shader finds its arguments and its scratch where the driver of each triple puts them.

define amdgpu_vs float @vertex(i32 inreg %table, float inreg %value, i32 %index) {
  %array = alloca [8 x float], addrspace(5)
  %slot = getelementptr float, ptr addrspace(5) %array, i32 %index
  store volatile float %value, ptr addrspace(5) %slot
  %back = load volatile float, ptr addrspace(5) %slot
  ret float %back
}

define amdgpu_cs float @compute(i32 inreg %table, float inreg %value, i32 %index) "amdgpu-git-ptr-high"="7" {
  %array = alloca [8 x float], addrspace(5)
  %slot = getelementptr float, ptr addrspace(5) %array, i32 %index
  store volatile float %value, ptr addrspace(5) %slot
  %back = load volatile float, ptr addrspace(5) %slot
  ret float %back
}

define amdgpu_hs float @merged(<8 x i32> inreg %system, i32 inreg %table, float inreg %value, i32 %index) {
  %array = alloca [8 x float], addrspace(5)
  %slot = getelementptr float, ptr addrspace(5) %array, i32 %index
  store volatile float %value, ptr addrspace(5) %slot
  %back = load volatile float, ptr addrspace(5) %slot
  ret float %back
}

define amdgpu_ls float @flat(i32 inreg %table, float inreg %value, i32 %index) {
  %array = alloca [8 x float], addrspace(5)
  %slot = getelementptr float, ptr addrspace(5) %array, i32 %index
  store volatile float %value, ptr addrspace(5) %slot
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  %kept = call ptr asm "", "=v,0"(ptr %flat)
  %back = load volatile float, ptr %kept
  ret float %back
}

@first = external addrspace(3) global [4 x float]
@second = external addrspace(3) global [0 x float]
@own = internal addrspace(3) global float poison

define amdgpu_es float @areas(i32 inreg %table, float inreg %value, i32 %index) {
  store volatile float %value, ptr addrspace(3) @own
  store volatile float 1.0, ptr addrspace(3) @first
  store volatile float 0.0, ptr addrspace(3) @second
  %own = load volatile float, ptr addrspace(3) @own
  %one = load volatile float, ptr addrspace(3) @first
  %product = fmul float %own, %one
  ret float %product
}
