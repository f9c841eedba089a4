; RUN: run %s --launch scaled.json --mcpu gfx803
; RUN: run %s --launch scaled.json --mcpu gfx900
; RUN: run %s --launch scaled.json --mcpu gfx1030
; RUN: --mcpu gfx900
; A product with 0.5, 2 or 4 becomes an output modifier, in the modes that honour one.

define amdgpu_kernel void @fadd_f16(ptr addrspace(1) %out, half %x0, half %y) #0 {
  %plain0 = fadd half %x0, %y
  %x1 = fmul nsz half %plain0, 0.5
  %plain1 = fadd half %x1, %y
  %x2 = fmul nsz half %plain1, 2.0
  %plain2 = fadd half %x2, %y
  %x3 = fmul nsz half %plain2, 4.0
  store half %x3, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @fmul_f16(ptr addrspace(1) %out, half %x0, half %y) #0 {
  %plain0 = fmul half %x0, %y
  %x1 = fmul nsz half %plain0, 0.5
  %plain1 = fmul half %x1, %y
  %x2 = fmul nsz half %plain1, 2.0
  %plain2 = fmul half %x2, %y
  %x3 = fmul nsz half %plain2, 4.0
  store half %x3, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @fadd_f32(ptr addrspace(1) %out, float %x0, float %y) #0 {
  %plain0 = fadd float %x0, %y
  %x1 = fmul nsz float %plain0, 0.5
  %plain1 = fadd float %x1, %y
  %x2 = fmul nsz float %plain1, 2.0
  %plain2 = fadd float %x2, %y
  %x3 = fmul nsz float %plain2, 4.0
  store float %x3, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @fmul_f32(ptr addrspace(1) %out, float %x0, float %y) #0 {
  %plain0 = fmul float %x0, %y
  %x1 = fmul nsz float %plain0, 0.5
  %plain1 = fmul float %x1, %y
  %x2 = fmul nsz float %plain1, 2.0
  %plain2 = fmul float %x2, %y
  %x3 = fmul nsz float %plain2, 4.0
  store float %x3, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @fsub_f32(ptr addrspace(1) %out, float %x0, float %y) #0 {
  %plain0 = fsub float %x0, %y
  %x1 = fmul nsz float %plain0, 0.5
  %plain1 = fsub float %x1, %y
  %x2 = fmul nsz float %plain1, 2.0
  %plain2 = fsub float %x2, %y
  %x3 = fmul nsz float %plain2, 4.0
  store float %x3, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @fma_f32(ptr addrspace(1) %out, float %x0, float %y) #0 {
  %plain0 = call float @llvm.fma.f32(float %x0, float %y, float %y)
  %x1 = fmul nsz float %plain0, 0.5
  %plain1 = call float @llvm.fma.f32(float %x1, float %y, float %y)
  %x2 = fmul nsz float %plain1, 2.0
  %plain2 = call float @llvm.fma.f32(float %x2, float %y, float %y)
  %x3 = fmul nsz float %plain2, 4.0
  store float %x3, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @fmuladd_f32(ptr addrspace(1) %out, float %x0, float %y) #0 {
  %plain0 = call float @llvm.fmuladd.f32(float %x0, float %y, float %y)
  %x1 = fmul nsz float %plain0, 0.5
  %plain1 = call float @llvm.fmuladd.f32(float %x1, float %y, float %y)
  %x2 = fmul nsz float %plain1, 2.0
  %plain2 = call float @llvm.fmuladd.f32(float %x2, float %y, float %y)
  %x3 = fmul nsz float %plain2, 4.0
  store float %x3, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @rcp_f32(ptr addrspace(1) %out, float %x0, float %y) #0 {
  %plain0 = call float @llvm.amdgcn.rcp.f32(float %x0)
  %x1 = fmul nsz float %plain0, 0.5
  %plain1 = call float @llvm.amdgcn.rcp.f32(float %x1)
  %x2 = fmul nsz float %plain1, 2.0
  %plain2 = call float @llvm.amdgcn.rcp.f32(float %x2)
  %x3 = fmul nsz float %plain2, 4.0
  store float %x3, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @fadd_f64(ptr addrspace(1) %out, double %x0, double %y) #0 {
  %plain0 = fadd double %x0, %y
  %x1 = fmul nsz double %plain0, 0.5
  %plain1 = fadd double %x1, %y
  %x2 = fmul nsz double %plain1, 2.0
  %plain2 = fadd double %x2, %y
  %x3 = fmul nsz double %plain2, 4.0
  store double %x3, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @fmul_f64(ptr addrspace(1) %out, double %x0, double %y) #0 {
  %plain0 = fmul double %x0, %y
  %x1 = fmul nsz double %plain0, 0.5
  %plain1 = fmul double %x1, %y
  %x2 = fmul nsz double %plain1, 2.0
  %plain2 = fmul double %x2, %y
  %x3 = fmul nsz double %plain2, 4.0
  store double %x3, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @fma_f64(ptr addrspace(1) %out, double %x0, double %y) #0 {
  %plain0 = call double @llvm.fma.f64(double %x0, double %y, double %y)
  %x1 = fmul nsz double %plain0, 0.5
  %plain1 = call double @llvm.fma.f64(double %x1, double %y, double %y)
  %x2 = fmul nsz double %plain1, 2.0
  %plain2 = call double @llvm.fma.f64(double %x2, double %y, double %y)
  %x3 = fmul nsz double %plain2, 4.0
  store double %x3, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @keeps_signed_zero(ptr addrspace(1) %out, float %x, float %y) #0 {
  %sum = fadd float %x, %y
  %r = fmul float %sum, 4.0
  store float %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @keeps_ieee(ptr addrspace(1) %out, float %x, float %y) #1 {
  %sum = fadd float %x, %y
  %r = fmul nsz float %sum, 4.0
  store float %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @keeps_denormals(ptr addrspace(1) %out, float %x, float %y) #2 {
  %sum = fadd float %x, %y
  %r = fmul nsz float %sum, 4.0
  store float %r, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-ieee"="false" "denormal-fp-math"="preserve-sign,preserve-sign" }
attributes #1 = { "denormal-fp-math"="preserve-sign,preserve-sign" }
attributes #2 = { "amdgpu-ieee"="false" }
