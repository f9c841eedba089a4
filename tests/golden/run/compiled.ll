; IR is compiled first.
; RUN: run %s --launch compiled.json --mcpu gfx600 --json
; RUN: run %s --launch compiled.json --mcpu gfx1030 --json
; RUN: run %s --launch compiled.json --mcpu gfx803 --mtriple amdgcn-- --json
; RUN: run %s --launch compiled.json --mtriple amdgcn-mesa-mesa3d --json

define amdgpu_kernel void @scale(ptr addrspace(1) %data, float %factor, ptr addrspace(3) %spare) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr float, ptr addrspace(1) %data, i32 %id
  %old = load float, ptr addrspace(1) %place
  %new = fmul float %old, %factor
  store float %new, ptr addrspace(1) %place
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
