; Loads into LDS of every size, which the checker writes no examples for.

define void @into_lds(ptr addrspace(1) %from, <4 x i32> inreg %buffer, ptr addrspace(3) inreg %to, i32 %index, i32 %offset) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 1, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) %to, i32 1, i32 %offset, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.struct.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) %to, i32 1, i32 %index, i32 %offset, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 2, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) %to, i32 2, i32 %offset, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.struct.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) %to, i32 2, i32 %index, i32 %offset, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) %to, i32 4, i32 %offset, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.struct.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) %to, i32 4, i32 %index, i32 %offset, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 12, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) %to, i32 12, i32 %offset, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.struct.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) %to, i32 12, i32 %index, i32 %offset, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 16, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) %to, i32 16, i32 %offset, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.struct.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) %to, i32 16, i32 %index, i32 %offset, i32 0, i32 0, i32 0)
  ret void
}
