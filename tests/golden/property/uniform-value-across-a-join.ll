; RUN: --mcpu=gfx900 --verify
; The next value is uniform, but loaded to a VGPR by the lanes that stay. It must be read from one of those, before
; the lanes that leave are active again.
define amdgpu_cs void @carried(i1 %stays, ptr addrspace(1) inreg %p) {
entry:
  br label %header
header:
  %x = phi i32 [ 0, %entry ], [ %next, %body ]
  store volatile i32 %x, ptr addrspace(1) %p
  br i1 %stays, label %body, label %end
body:
  %next = load volatile i32, ptr addrspace(1) %p
  br label %header
end:
  ret void
}
