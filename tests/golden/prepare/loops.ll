; RUN: --stop-after=prepare --verify 
; A loop that lanes leave at different times gets one latch, through which its values leave.

define amdgpu_cs void @two_exits(i32 %limit, i32 %wanted, ptr addrspace(1) inreg %p) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %x = load volatile i32, ptr addrspace(1) %p
  %hit = icmp eq i32 %x, %wanted
  br i1 %hit, label %found, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %limit
  br i1 %more, label %header, label %end
found:
  store i32 %i, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

define amdgpu_cs void @two_entries(i1 %c, i32 %limit, ptr addrspace(1) inreg %p) {
entry:
  br i1 %c, label %first, label %second
first:
  store volatile i32 1, ptr addrspace(1) %p
  br label %second
second:
  %x = load volatile i32, ptr addrspace(1) %p
  %more = icmp ult i32 %x, %limit
  br i1 %more, label %first, label %end
end:
  ret void
}

define amdgpu_cs void @endless(i1 %c, ptr addrspace(1) inreg %p) {
entry:
  br i1 %c, label %spin, label %end
spin:
  store volatile i32 1, ptr addrspace(1) %p
  br label %spin
end:
  ret void
}

; The block for the copies of the outer back edge lies outside the inner loop.
define amdgpu_cs void @back_edge_from_inner_loop(i32 inreg %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %inner ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %k, %latch ]
  %next = add i32 %i, %j
  %stay = icmp ult i32 %next, %n
  br i1 %stay, label %latch, label %outer
latch:
  %k = add i32 %j, 1
  %more = icmp ult i32 %k, 4
  br i1 %more, label %inner, label %end
end:
  ret void
}

define amdgpu_cs void @invariant(i32 %x, i32 inreg %n, ptr addrspace(1) inreg %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %square = mul i32 %x, %x
  store volatile i32 %square, ptr addrspace(1) %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
