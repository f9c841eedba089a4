; RUN: run %s --launch outer-counter.json --verify --mcpu gfx900
; The outer loop's counter is multiplied in the inner loop, in both orders, so no phi of the inner loop can stand for it.
define amdgpu_kernel void @products(ptr addrspace(1) %counts, i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [0, %entry], [%next_i, %latch]
  %column = phi i32 [1, %entry], [0, %latch]
  br label %inner
inner:
  %j = phi i32 [0, %outer], [%next_j, %inner]
  %square = mul nsw i32 %i, %i
  %first = getelementptr i32, ptr addrspace(1) %counts, i32 %square
  atomicrmw add ptr addrspace(1) %first, i32 1 monotonic
  %row = mul nsw i32 %n, %i
  %index = add nsw i32 %row, %column
  %second = getelementptr i32, ptr addrspace(1) %counts, i32 %index
  atomicrmw add ptr addrspace(1) %second, i32 10 monotonic
  %next_j = add nsw i32 %j, 1
  %goes_on = icmp slt i32 %next_j, %n
  br i1 %goes_on, label %inner, label %latch
latch:
  %next_i = add nsw i32 %i, 1
  %again = icmp slt i32 %next_i, %n
  br i1 %again, label %outer, label %end
end:
  ret void
}
