; RUN: --mtriple=amdgcn-mesa-mesa3d --mcpu=gfx1201 --disable=hints

; The second resource register enables the workgroup ids. The high word of the cycle count is read twice.
define amdgpu_cs void @timed(ptr addrspace(1) %out) {
  %row = call i32 @llvm.amdgcn.workgroup.id.y()
  %now = call i64 @llvm.readcyclecounter()
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %row
  store i64 %now, ptr addrspace(1) %slot
  ret void
}
