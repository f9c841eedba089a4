; RUN: --stop-after=parse
define amdgpu_ps void @buffers(<4 x i32> inreg %buffer, <16 x i8> inreg %bytes, i32 %index, i32 %offset) {
  %constant = call float @llvm.SI.load.const(<16 x i8> %bytes, i32 8)
  %raw = call float @llvm.amdgcn.buffer.load.f32(<4 x i32> %buffer, i32 0, i32 %offset, i1 1, i1 0)
  call void @llvm.amdgcn.buffer.store.format.f32(float %raw, <4 x i32> %buffer, i32 %index, i32 4, i1 0, i1 1)
  %old = call i32 @llvm.amdgcn.buffer.atomic.cmpswap(i32 1, i32 2, <4 x i32> %buffer, i32 0, i32 %offset, i1 1)
  %typed = call i32 @llvm.amdgcn.tbuffer.load.i32(<4 x i32> %buffer, i32 0, i32 %offset, i32 3, i32 12, i32 4, i32 7, i1 1, i1 1)
  ret void
}

define cc91 void @others(i32 addrspace(3)* %counter, i8 addrspace(1)* %to, i8 addrspace(1)* %from, i16 %bits) {
  %id = call i32 @llvm.r600.read.tidig.y()
  %before = call i32 @llvm.amdgcn.atomic.inc.i32.p3i32(i32 addrspace(3)* %counter, i32 9, i32 2, i32 0, i1 true)
  call void @llvm.memcpy.p1i8.p1i8.i64(i8 addrspace(1)* %to, i8 addrspace(1)* %from, i64 32, i32 8, i1 false)
  %wide = call float @llvm.convert.from.fp16.f32(i16 %bits)
  %scaled = call float @llvm.amdgcn.ldexp.f32(float %wide, i32 %id)
  ret void
}
