; RUN: --mcpu=gfx900
; RUN: --mcpu=gfx1010

; A branch over 128 KiB is far, and on gfx1010 one over exactly 0x3f dwords is padded.

define amdgpu_cs void @far(i32 inreg %n) {
  %skip = icmp eq i32 %n, 0
  br i1 %skip, label %end, label %long
long:
  call void asm sideeffect ".space 131072", ""()
  br label %end
end:
  ret void
}

define amdgpu_cs void @buggy_offset(i32 inreg %n) {
  %skip = icmp eq i32 %n, 0
  br i1 %skip, label %end, label %long
long:
  call void asm sideeffect ".space 252", ""()
  br label %end
end:
  ret void
}
