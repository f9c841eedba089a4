; RUN: --mcpu=gfx1100 --keep-going -o /dev/null

define float @helpers_in_a_function(float %x) {
  %y = call float @llvm.amdgcn.wqm.f32(float %x)
  ret float %y
}

define amdgpu_cs float @assembly_in_whole_wave(i32 %x) {
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 0)
  %doubled = call float asm sideeffect "v_add_f32 $0, $1, $1", "=v,v"(i32 %all)
  %result = call float @llvm.amdgcn.strict.wwm.f32(float %doubled)
  ret float %result
}

define amdgpu_ps float @flat_store_in_helpers(ptr %other, i1 %is_own, float %u) {
  %slot = alloca float, addrspace(5)
  %own = addrspacecast ptr addrspace(5) %slot to ptr
  %place = select i1 %is_own, ptr %own, ptr %other
  store float %u, ptr %place
  %back = load float, ptr addrspace(5) %slot
  %result = call float @llvm.amdgcn.wqm.f32(float %back)
  ret float %result
}
