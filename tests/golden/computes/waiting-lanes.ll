; RUN: run %s --launch waiting-lanes.json --verify --mcpu gfx700
; RUN: run %s --launch waiting-lanes.json --verify --mcpu gfx1030
; v_writelane reaches lanes that are off, and must not find their values in its register.

; Lane 1 waits for the else side, the only reader of %own.
define amdgpu_kernel void @else_side(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %own = load i32, ptr addrspace(1) %place
  %enters = icmp ne i32 %lane, 1
  br i1 %enters, label %then, label %else
then:
  %written = call i32 @llvm.amdgcn.writelane.i32(i32 500, i32 1, i32 %own)
  store volatile i32 %written, ptr addrspace(1) %place
  br label %end
else:
  %double = shl i32 %own, 1
  store i32 %double, ptr addrspace(1) %place
  br label %end
end:
  ret void
}

; Lane 1 waits with its value in the register of the phi.
define amdgpu_kernel void @phi(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %own = load i32, ptr addrspace(1) %place
  %enters = icmp ne i32 %lane, 1
  br i1 %enters, label %then, label %end
then:
  %first = call i32 @llvm.amdgcn.writelane.i32(i32 500, i32 1, i32 %own)
  %second = call i32 @llvm.amdgcn.writelane.i32(i32 600, i32 2, i32 %first)
  br label %end
end:
  %result = phi i32 [ %own, %entry ], [ %second, %then ]
  store i32 %result, ptr addrspace(1) %place
  ret void
}

; Lane 0 leaves after one trip, and the later trips still write lane 0.
define amdgpu_kernel void @left_the_loop(ptr addrspace(1) %data) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %own = load i32, ptr addrspace(1) %place
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %own, %entry ], [ %more, %loop ]
  %next = add i32 %trip, 1
  %written = call i32 @llvm.amdgcn.writelane.i32(i32 %next, i32 0, i32 %sum)
  %more = add i32 %written, 100
  %again = icmp ult i32 %trip, %lane
  br i1 %again, label %loop, label %end
end:
  store i32 %more, ptr addrspace(1) %place
  ret void
}
