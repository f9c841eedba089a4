; RUN: --mtriple=amdgcn-amd-amdhsa

@early = alias i32, ptr addrspace(1) @second
@pair = addrspace(1) global [2 x i32] zeroinitializer
@second = alias i32, getelementptr (i8, ptr addrspace(1) @pair, i32 4)
