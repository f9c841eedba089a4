; RUN: --stop-after=layout --verify --mcpu=gfx1030
; RUN: run %s --invent --mcpu=gfx900 --against=--disable=schedule

; One comparison serves both selects, so SCC may have to outlast the changes of exec between them.
define amdgpu_ps float @scc_outlasts_the_mode(<8 x i32> inreg %image, <4 x i32> inreg %sampler, <4 x i32> inreg %log, i32 inreg %flag, float %u) {
  %is_set = icmp ne i32 %flag, 0
  %scaled = select i1 %is_set, float %u, float 0.5
  call void @llvm.amdgcn.raw.buffer.store.f32(float %scaled, <4 x i32> %log, i32 0, i32 0, i32 0)
  %texel = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %scaled, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  br i1 %is_set, label %again, label %end
again:
  call void @llvm.amdgcn.raw.buffer.store.f32(float %texel, <4 x i32> %log, i32 4, i32 0, i32 0)
  br label %end
end:
  ret float %texel
}

; RADV hides the sum from the optimizer before it reads the last lane.
define amdgpu_cs float @opaque_in_whole_wave(i32 %x) {
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 0)
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 273, i32 15, i32 15, i1 false)
  %sum = add i32 %all, %moved
  %hidden = call i32 asm sideeffect "; hidden", "=v,0"(i32 %sum)
  %last = call i32 @llvm.amdgcn.readlane.i32(i32 %hidden, i32 15)
  %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %last)
  %bits = bitcast i32 %result to float
  ret float %bits
}

define amdgpu_ps float @demoted(float %u) {
  %stays = fcmp olt float %u, 0.5
  call void @llvm.amdgcn.wqm.demote(i1 %stays)
  %live = call i1 @llvm.amdgcn.live.mask()
  %own = select i1 %live, i32 1065353216, i32 0
  %other = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %own, i32 177, i32 15, i32 15, i1 false)
  %bits = bitcast i32 %other to float
  %result = call float @llvm.amdgcn.wqm.f32(float %bits)
  ret float %result
}

; Only live lanes do the compare-and-swap, so helpers have to leave its loop some other way.
define amdgpu_ps float @swap_before_a_sample(<8 x i32> inreg %image, <4 x i32> inreg %sampler, ptr addrspace(1) inreg %flags, float %u, i32 %mask) {
  %old = atomicrmw nand ptr addrspace(1) %flags, i32 %mask syncscope("agent") monotonic
  %texel = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %texel
}
