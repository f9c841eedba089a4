; RUN: run %s --launch permutes-within-halves.json --verify --mcpu gfx1030 --mattr=+wavefrontsize64
; On gfx10 each half of a wave64 permutes alone: 33 lanes further on is the next lane of the same half.
define amdgpu_kernel void @bpermute(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %own = load i32, ptr addrspace(1) %place
  %other = add i32 %lane, 33
  %address = shl i32 %other, 2
  %moved = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %own)
  store i32 %moved, ptr addrspace(1) %place
  ret void
}

define amdgpu_kernel void @permute(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %own = load i32, ptr addrspace(1) %place
  %other = add i32 %lane, 33
  %address = shl i32 %other, 2
  %moved = call i32 @llvm.amdgcn.ds.permute(i32 %address, i32 %own)
  store i32 %moved, ptr addrspace(1) %place
  ret void
}
