; RUN: --mcpu=gfx900 --stop-after=build
; RUN: --mcpu=gfx1010 --stop-after=build
; The cache policy keeps the bits that the GPU has, and an old format is translated for gfx10.
define amdgpu_cs void @policies(ptr addrspace(8) inreg %pointer, <4 x i32> inreg %words, i32 %index) {
  %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %pointer, i32 4, i32 0, i32 15)
  call void @llvm.amdgcn.struct.buffer.store.i32(i32 %x, <4 x i32> %words, i32 %index, i32 0, i32 0, i32 -2147483643)
  call void @llvm.amdgcn.tbuffer.store.i32(i32 %x, <4 x i32> %words, i32 0, i32 0, i32 0, i32 0, i32 4, i32 7, i1 0, i1 0)
  ret void
}
