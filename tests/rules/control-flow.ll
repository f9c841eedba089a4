; Regions, loops, and the lane masks that cross them.

define amdgpu_ps float @if_else(i32 %x, float %a, float %b, ptr addrspace(1) %out) {
entry:
  %c = icmp eq i32 %x, 0
  %d = fcmp olt float %a, %b
  br i1 %c, label %yes, label %no
yes:
  store volatile i32 1, ptr addrspace(1) %out
  %e = fcmp ogt float %a, 2.0
  br label %join
no:
  store volatile i32 2, ptr addrspace(1) %out
  br label %join
join:
  %both = phi i1 [ %e, %yes ], [ %d, %no ]
  %set = phi i1 [ true, %yes ], [ %d, %no ]
  %clear = phi i1 [ false, %yes ], [ %d, %no ]
  %into_set = phi i1 [ %e, %yes ], [ true, %no ]
  %into_clear = phi i1 [ %e, %yes ], [ false, %no ]
  %open = phi i1 [ poison, %yes ], [ %d, %no ]
  %into_open = phi i1 [ %e, %yes ], [ poison, %no ]
  %r0 = select i1 %both, float %a, float %b
  %r1 = select i1 %set, float %r0, float 1.0
  %r2 = select i1 %clear, float %r1, float 2.0
  %r3 = select i1 %into_set, float %r2, float 3.0
  %r4 = select i1 %into_clear, float %r3, float 4.0
  %r5 = select i1 %open, float %r4, float 5.0
  %r6 = select i1 %into_open, float %r5, float 6.0
  ret float %r6
}

define amdgpu_ps void @divergent_loop(i32 %n, ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store volatile i32 %i, ptr addrspace(1) %out
  %done = icmp uge i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  store volatile i32 %next, ptr addrspace(1) %out
  ret void
}

define amdgpu_ps float @undefined_masks(i32 %x, float %a, float %b, ptr addrspace(1) %out) {
entry:
  %c = icmp eq i32 %x, 0
  %d = fcmp olt float %a, %b
  %undefined = xor i1 %d, poison
  br i1 %c, label %yes, label %join
yes:
  store volatile i32 1, ptr addrspace(1) %out
  %e = fcmp ogt float %a, 2.0
  br label %join
join:
  %old = phi i1 [ %undefined, %yes ], [ %d, %entry ]
  %new = phi i1 [ %e, %yes ], [ %undefined, %entry ]
  %r0 = select i1 %old, float %a, float %b
  %r1 = select i1 %new, float %r0, float 1.0
  ret float %r1
}
