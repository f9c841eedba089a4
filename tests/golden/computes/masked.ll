; RUN: run %s --launch masked.json --verify --mcpu gfx900
; RUN: run %s --launch masked.json --verify --mcpu gfx1201
; The last lane of the vector lies outside the input, and is off. The old spelling has the alignment as an argument.
define amdgpu_kernel void @masked(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %count) {
  %one = insertelement <4 x i32> poison, i32 %count, i32 0
  %limit = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %mask = icmp ult <4 x i32> <i32 0, i32 1, i32 2, i32 3>, %limit
  %loaded = call <4 x i32> @llvm.masked.load.v4i32.p1(ptr addrspace(1) align 4 %in, <4 x i1> %mask, <4 x i32> splat (i32 7))
  call void @llvm.masked.store.v4i32.p1(<4 x i32> %loaded, ptr addrspace(1) %out, i32 4, <4 x i1> <i1 1, i1 0, i1 1, i1 1>)
  %from = getelementptr i32, ptr addrspace(1) %in, <4 x i32> <i32 2, i32 1, i32 0, i32 100>
  %gathered = call <4 x i32> @llvm.masked.gather.v4i32.v4p1(<4 x ptr addrspace(1)> align 4 %from, <4 x i1> %mask, <4 x i32> poison)
  %pair = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %loaded, i64 2)
  %mixed = call <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32> %gathered, <2 x i32> %pair, i64 0)
  %to = getelementptr i32, ptr addrspace(1) %out, <4 x i32> <i32 6, i32 4, i32 5, i32 100>
  call void @llvm.masked.scatter.v4i32.v4p1(<4 x i32> %mixed, <4 x ptr addrspace(1)> align 4 %to, <4 x i1> %mask)
  ret void
}
