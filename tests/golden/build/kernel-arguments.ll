; RUN: --mtriple=amdgcn-- --stop-after=build
; RUN: --mtriple=amdgcn-amd-amdhsa --stop-after=build
; Only used arguments are loaded, small ones as part of a dword. The implicit ones follow the explicit.
define amdgpu_kernel void @arguments(i64 %unused, i8 %first, i16 %second, ptr addrspace(4) byref(i32) align 16 %indirect, ptr addrspace(3) %out) {
  store i16 %second, ptr addrspace(3) %out
  %word = load i32, ptr addrspace(4) %indirect
  store i32 %word, ptr addrspace(3) %out
  %implicit = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr inbounds i8, ptr addrspace(4) %implicit, i64 14
  %size = load i16, ptr addrspace(4) %field
  store i16 %size, ptr addrspace(3) %out
  ret void
}
