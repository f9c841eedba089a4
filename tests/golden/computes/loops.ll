; RUN: run %s --launch loops.json --verify --mcpu gfx900
; RUN: run %s --launch loops.json --verify --mcpu gfx1100
; RUN: run %s --launch loops.json --verify --mcpu gfx900 --disable rotate-loops,unroll-loops,split-addresses,hoist,sink,pack-halves,wave-atomics
; Tested at the top, as a front end writes it. The index goes below the lane's own, so the offset may be negative.
define amdgpu_kernel void @window(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %middle = getelementptr i32, ptr addrspace(1) %in, i32 2
  br label %test
test:
  %i = phi i32 [-2, %entry], [%next, %body]
  %sum = phi i32 [0, %entry], [%more, %body]
  %goes_on = icmp slt i32 %i, 1
  br i1 %goes_on, label %body, label %end
body:
  %index = add nsw i32 %lane, %i
  %from = getelementptr i32, ptr addrspace(1) %middle, i32 %index
  %value = load i32, ptr addrspace(1) %from
  %more = add i32 %sum, %value
  %next = add nsw i32 %i, 1
  br label %test
end:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %to
  ret void
}

; The count is unknown and may be 0. The product does not change, and the address moves backward.
define amdgpu_kernel void @backward(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, i32 %count) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %test
test:
  %i = phi i32 [%count, %entry], [%next, %body]
  %sum = phi i32 [0, %entry], [%more, %body]
  %goes_on = icmp sgt i32 %i, 0
  br i1 %goes_on, label %body, label %end
body:
  %weight = mul i32 %lane, %count
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %value = load i32, ptr addrspace(1) %from
  %term = add i32 %value, %weight
  %twice = shl i32 %sum, 1
  %more = add i32 %twice, %term
  %next = add nsw i32 %i, -1
  br label %test
end:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %to
  ret void
}

; The index wraps at 8 bits, so its constant must stay under the extension. The loop asks for two copies.
define amdgpu_kernel void @wrapping(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, i8 %first) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %moved = add i8 %first, %i
  %index = add i8 %moved, 2
  %wide = zext i8 %index to i64
  %from = getelementptr i32, ptr addrspace(1) %in, i64 %wide
  %value = load i32, ptr addrspace(1) %from
  %more = add i32 %sum, %value
  %next = add i8 %i, 1
  %is_done = icmp eq i8 %next, 4
  br i1 %is_done, label %end, label %loop, !llvm.loop !0
end:
  store i32 %more, ptr addrspace(1) %out
  ret void
}

; Only the odd lanes take a ticket, and only they need the square.
define amdgpu_kernel void @tickets(ptr addrspace(1) noalias %counter, ptr addrspace(1) noalias %out) "amdgpu-flat-work-group-size"="1,32" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %square = mul i32 %lane, %lane
  %is_odd = trunc i32 %lane to i1
  call void @llvm.amdgcn.s.barrier()
  br i1 %is_odd, label %take, label %end
take:
  %ticket = atomicrmw add ptr addrspace(1) %counter, i32 100 syncscope("agent") monotonic
  %marked = add i32 %ticket, %square
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %marked, ptr addrspace(1) %to
  br label %end
end:
  ret void
}

define amdgpu_kernel void @halves(ptr addrspace(1) %pairs) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr <2 x half>, ptr addrspace(1) %pairs, i32 %lane
  %pair = load <2 x half>, ptr addrspace(1) %place
  %x = extractelement <2 x half> %pair, i32 0
  %y = extractelement <2 x half> %pair, i32 1
  %low = fmul half %x, %y
  %high = fmul half %y, %y
  %first = insertelement <2 x half> poison, half %low, i32 0
  %both = insertelement <2 x half> %first, half %high, i32 1
  store <2 x half> %both, ptr addrspace(1) %place
  ret void
}

; Each side changes one value and passes the other on.
define amdgpu_kernel void @either(ptr addrspace(1) %values) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %values, i32 %lane
  %old = load i32, ptr addrspace(1) %place
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %odd, label %even
odd:
  %one = load volatile i32, ptr addrspace(1) %values
  br label %end
even:
  %own = load volatile i32, ptr addrspace(1) %place
  br label %end
end:
  %x = phi i32 [%one, %odd], [%old, %even]
  %y = phi i32 [%lane, %odd], [%own, %even]
  %high = mul i32 %x, 100
  %both = add i32 %high, %y
  store i32 %both, ptr addrspace(1) %place
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 2}
