; RUN: --stop-after=prepare --verify 
; Divergent branches become regions under a mask, and uniform ones stay as they are.

define amdgpu_cs void @if_else(i32 %x, ptr addrspace(1) inreg %p) {
entry:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %then, label %else
then:
  %a = load volatile i32, ptr addrspace(1) %p
  br label %join
else:
  store volatile i32 %x, ptr addrspace(1) %p
  br label %join
join:
  %y = phi i32 [ %a, %then ], [ 7, %else ]
  store i32 %y, ptr addrspace(1) %p
  ret void
}

; The uniform test jumps straight to the end. Only the lanes that fail the divergent one need a guard.
define amdgpu_cs void @either(i1 inreg %skip, i1 %first, ptr addrspace(1) inreg %p) {
entry:
  br i1 %skip, label %end, label %test
test:
  br i1 %first, label %body, label %second
second:
  %flag = load volatile i1, ptr addrspace(1) %p
  br i1 %flag, label %body, label %end
body:
  store volatile i32 1, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

define amdgpu_ps float @two_returns(i1 %c, ptr addrspace(1) inreg %p) {
entry:
  br i1 %c, label %early, label %late
early:
  ret float 1.0
late:
  %x = load volatile float, ptr addrspace(1) %p
  ret float %x
}

define amdgpu_ps i32 @tiny_diamond(i1 inreg %c, i32 inreg %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %next = add i32 %x, 1
  br label %join
join:
  %y = phi i32 [ %next, %then ], [ %x, %entry ]
  ret i32 %y
}

define amdgpu_cs void @mask_in_a_vector(i1 %c, <2 x i1> %old, ptr addrspace(1) inreg %p) {
entry:
  br i1 %c, label %then, label %join
then:
  %new = load volatile <2 x i1>, ptr addrspace(1) %p
  br label %join
join:
  %both = phi <2 x i1> [ %new, %then ], [ %old, %entry ]
  store <2 x i1> %both, ptr addrspace(1) %p
  ret void
}

; With one work-item nothing diverges.
define amdgpu_kernel void @one_work_item(ptr addrspace(1) %p) "amdgpu-flat-work-group-size"="1,1" {
entry:
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  %c = icmp eq i32 %old, 0
  br i1 %c, label %then, label %end
then:
  store i32 5, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

; Both ways lead straight to the one last block.
define amdgpu_ps float @only_returns(i1 %c) {
entry:
  br i1 %c, label %one, label %two
one:
  ret float 1.0
two:
  ret float 2.0
}
