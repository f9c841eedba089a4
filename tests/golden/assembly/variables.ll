; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx900
; KEEP: all

; Each kind of variable has its section, and names that the assembler would misread are quoted.

@table = addrspace(4) constant [3 x i32] [i32 1, i32 2, i32 3]
@"with space" = internal addrspace(1) global ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @table, i64 4)
@pointers = addrspace(4) constant [2 x ptr addrspace(1)] [ptr addrspace(1) @v0, ptr addrspace(1) null]
@v0 = protected addrspace(1) global [10 x i32] zeroinitializer
@bytes = private addrspace(4) constant [5 x i8] c"hello"
@elsewhere = external addrspace(1) global i32
@placed = weak hidden addrspace(1) global i32 4, section "own section"

define amdgpu_kernel void @"é; 1"(i32 %true, ptr addrspace(3) align 4 %"12") {
  store volatile i32 %true, ptr addrspace(1) @elsewhere
  store volatile i32 %true, ptr addrspace(1) @v0
  ret void
}
