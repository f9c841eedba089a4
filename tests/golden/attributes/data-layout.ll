; RUN: --stop-after=parse
; Stated alignments are followed. The width of pointers that are never in memory does not matter.
target datalayout = "e-p3:64:64-i64:32-i128:128-f64:32-v96:32-a:64"

define void @offsets(ptr %p, ptr addrspace(3) %unused) {
  %at_4 = getelementptr { i8, i64 }, ptr %p, i32 0, i32 1
  %at_16 = getelementptr { i8, i96 }, ptr %p, i32 0, i32 1
  %also_at_4 = getelementptr { i8, double }, ptr %p, i32 0, i32 1
  %at_12 = getelementptr <3 x float>, ptr %p, i32 1
  %at_8 = getelementptr { i8, { i8 } }, ptr %p, i32 0, i32 1
  %aligned_to_4 = load i64, ptr %p
  ret void
}
