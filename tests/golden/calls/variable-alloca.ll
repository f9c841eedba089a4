; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx1100 --verify
; The stack grows by the largest size of any lane, and shrinks again after each trip.
define void @in_a_loop(i32 %count, i32 inreg %trips) {
entry:
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %top = call ptr addrspace(5) @llvm.stacksave.p5()
  %room = alloca i32, i32 %count, addrspace(5)
  store volatile i32 %trip, ptr addrspace(5) %room
  call void @llvm.stackrestore.p5(ptr addrspace(5) %top)
  %next = add i32 %trip, 1
  %goes_on = icmp ult i32 %next, %trips
  br i1 %goes_on, label %loop, label %end
end:
  ret void
}
