; RUN: --stop-after=parse
; An initializer becomes bytes, with the addresses of symbols among them.
@padded = addrspace(1) global { i8, i32, <3 x i16> } { i8 1, i32 -2, <3 x i16> splat (i16 3) }
@bits = addrspace(1) global <10 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1>
@wide = addrspace(1) global i72 -18446744073709551616
@text = private unnamed_addr addrspace(4) constant [2 x [3 x i8]] [[3 x i8] c"a\0A\\", [3 x i8] zeroinitializer], align 4
@links = addrspace(1) global { i32, ptr } { i32 7, ptr addrspacecast (ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @last, i64 3) to ptr) }
@no_segment = addrspace(1) global ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))
@last = weak hidden addrspace(1) global [4 x i32] zeroinitializer, section ".mine", align 64
@dynamic = external addrspace(3) global [0 x float]
@second = alias i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @last, i64 1)
@llvm.used = appending global [1 x ptr] [ptr @through_alias], section "llvm.metadata"

define ptr addrspace(1) @through_alias() {
  ret ptr addrspace(1) @second
}
