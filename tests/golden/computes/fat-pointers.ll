; RUN: run %s --launch fat-pointers.json --verify --mcpu gfx900
; RUN: run %s --launch fat-pointers.json --verify --mcpu gfx1100

; Each lane copies from one of two buffers, in a loop that moves its pointer. The last read is out of range.
define amdgpu_cs void @copy(ptr addrspace(8) inreg %even, ptr addrspace(8) inreg %odd, ptr addrspace(8) inreg %out, i32 %lane) {
entry:
  %first = addrspacecast ptr addrspace(8) %even to ptr addrspace(7)
  %second = addrspacecast ptr addrspace(8) %odd to ptr addrspace(7)
  %is_odd = trunc i32 %lane to i1
  %start = select i1 %is_odd, ptr addrspace(7) %second, ptr addrspace(7) %first
  %result = addrspacecast ptr addrspace(8) %out to ptr addrspace(7)
  br label %loop
loop:
  %from = phi ptr addrspace(7) [ %start, %entry ], [ %next, %loop ]
  %trip = phi i32 [ 0, %entry ], [ %trips, %loop ]
  %value = load i32, ptr addrspace(7) %from
  %to = getelementptr [3 x i32], ptr addrspace(7) %result, i32 %lane, i32 %trip
  store i32 %value, ptr addrspace(7) %to
  %next = getelementptr i8, ptr addrspace(7) %from, i64 4
  %trips = add i32 %trip, 1
  %goes_on = icmp ult i32 %trips, 3
  br i1 %goes_on, label %loop, label %end
end:
  ret void
}

; An instruction, a loop on a byte, a compare-and-swap, a record, and a loop through address space 9.
define amdgpu_cs void @update(ptr addrspace(8) inreg %buffer, i32 %lane) {
  %start = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
  %sum = atomicrmw add ptr addrspace(7) %start, i32 %lane acq_rel
  %byte = getelementptr i8, ptr addrspace(7) %start, i32 5
  %old = atomicrmw add ptr addrspace(7) %byte, i8 1 monotonic
  %third = getelementptr i32, ptr addrspace(7) %start, i32 2
  %outcome = cmpxchg ptr addrspace(7) %third, i32 %lane, i32 8 seq_cst seq_cst
  %record = load { i32, i32 }, ptr addrspace(7) %start
  %copy = getelementptr i32, ptr addrspace(7) %start, i32 3
  store { i32, i32 } %record, ptr addrspace(7) %copy
  %strided = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(9)
  %last = getelementptr i32, ptr addrspace(9) %strided, i32 5
  %most = atomicrmw umax ptr addrspace(9) %last, i32 %lane monotonic
  ret void
}
