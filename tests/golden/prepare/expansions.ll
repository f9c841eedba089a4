; RUN: --stop-after=prepare --verify --remarks
define amdgpu_cs void @switch(i32 inreg %x, ptr addrspace(1) inreg %p) {
entry:
  switch i32 %x, label %end [ i32 1, label %low  i32 2, label %low  i32 3, label %three  i32 4, label %high ]
low:
  store volatile i32 1, ptr addrspace(1) %p
  br label %end
three:
  store volatile i32 3, ptr addrspace(1) %p
  br label %end
high:
  store volatile i32 4, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

define void @short_copy(ptr addrspace(1) %to, ptr addrspace(3) %from) {
  call void @llvm.memcpy.p1.p3.i32(ptr addrspace(1) align 4 %to, ptr addrspace(3) align 16 %from, i32 23, i1 false)
  ret void
}

define void @long_fill(ptr addrspace(1) %to) {
  call void @llvm.memset.p1.i32(ptr addrspace(1) align 16 %to, i8 1, i32 1028, i1 false)
  ret void
}

define i8 @byte_atomic(ptr addrspace(3) %p, i8 %x) {
  %old = atomicrmw add ptr addrspace(3) %p, i8 %x monotonic
  ret i8 %old
}

define i32 @private_atomic(ptr addrspace(5) %p) {
  %old = atomicrmw umax ptr addrspace(5) %p, i32 9 seq_cst
  ret i32 %old
}

define i128 @wide_remainder(i128 %x, i128 %y) {
  %r = urem i128 %x, %y
  ret i128 %r
}

define i32 @flat_from_lds(ptr addrspace(3) %a, ptr addrspace(3) %b, i1 %c) {
  %first = addrspacecast ptr addrspace(3) %a to ptr
  %second = addrspacecast ptr addrspace(3) %b to ptr
  %either = select i1 %c, ptr %first, ptr %second
  %next = getelementptr i32, ptr %either, i64 1
  %x = load i32, ptr %next
  ret i32 %x
}
