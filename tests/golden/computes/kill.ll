; RUN: run %s --launch kill.json --verify --mcpu gfx700
; RUN: run %s --launch kill.json --verify --mcpu gfx1030
; A lane that is killed in a divergent `if`, or in a loop, stays off where the lanes meet again.
define amdgpu_ps void @kills(ptr addrspace(1) inreg %out, i32 %lane) {
entry:
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %then, label %loop
then:
  %large = icmp ugt i32 %lane, 3
  call void @llvm.amdgcn.kill(i1 %large)
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ 0, %then ], [ %next, %loop ]
  %next = add i32 %trip, 1
  %done = icmp ugt i32 %next, %lane
  %early = icmp ult i32 %trip, 6
  call void @llvm.amdgcn.kill(i1 %early)
  br i1 %done, label %end, label %loop
end:
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %next, ptr addrspace(1) %place
  ret void
}
