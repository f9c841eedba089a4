; What the examples of rules do not reach on gfx12: narrow scalar loads, and constants that fit a small field.

define amdgpu_cs void @scalar_u8(ptr addrspace(4) inreg %base, i32 inreg %index, ptr addrspace(1) %out) {
  %even = shl i32 %index, 1
  %offset = zext i32 %even to i64
  %indexed = getelementptr inbounds i8, ptr addrspace(4) %base, i64 %offset
  %beyond = getelementptr inbounds i8, ptr addrspace(4) %indexed, i64 64
  %a = load i8, ptr addrspace(4) %base
  %a.wide = zext i8 %a to i32
  store volatile i32 %a.wide, ptr addrspace(1) %out
  %b = load i8, ptr addrspace(4) %indexed
  %b.wide = zext i8 %b to i32
  store volatile i32 %b.wide, ptr addrspace(1) %out
  %c = load i8, ptr addrspace(4) %beyond
  %c.wide = zext i8 %c to i32
  store volatile i32 %c.wide, ptr addrspace(1) %out
  ret void
}

define amdgpu_cs void @scalar_i8(ptr addrspace(4) inreg %base, i32 inreg %index, ptr addrspace(1) %out) {
  %even = shl i32 %index, 1
  %offset = zext i32 %even to i64
  %indexed = getelementptr inbounds i8, ptr addrspace(4) %base, i64 %offset
  %beyond = getelementptr inbounds i8, ptr addrspace(4) %indexed, i64 64
  %a = load i8, ptr addrspace(4) %base
  %a.wide = sext i8 %a to i32
  store volatile i32 %a.wide, ptr addrspace(1) %out
  %b = load i8, ptr addrspace(4) %indexed
  %b.wide = sext i8 %b to i32
  store volatile i32 %b.wide, ptr addrspace(1) %out
  %c = load i8, ptr addrspace(4) %beyond
  %c.wide = sext i8 %c to i32
  store volatile i32 %c.wide, ptr addrspace(1) %out
  ret void
}

define amdgpu_cs void @scalar_u16(ptr addrspace(4) inreg %base, i32 inreg %index, ptr addrspace(1) %out) {
  %even = shl i32 %index, 1
  %offset = zext i32 %even to i64
  %indexed = getelementptr inbounds i8, ptr addrspace(4) %base, i64 %offset
  %beyond = getelementptr inbounds i8, ptr addrspace(4) %indexed, i64 64
  %a = load i16, ptr addrspace(4) %base
  %a.wide = zext i16 %a to i32
  store volatile i32 %a.wide, ptr addrspace(1) %out
  %b = load i16, ptr addrspace(4) %indexed
  %b.wide = zext i16 %b to i32
  store volatile i32 %b.wide, ptr addrspace(1) %out
  %c = load i16, ptr addrspace(4) %beyond
  %c.wide = zext i16 %c to i32
  store volatile i32 %c.wide, ptr addrspace(1) %out
  ret void
}

define amdgpu_cs void @scalar_i16(ptr addrspace(4) inreg %base, i32 inreg %index, ptr addrspace(1) %out) {
  %even = shl i32 %index, 1
  %offset = zext i32 %even to i64
  %indexed = getelementptr inbounds i8, ptr addrspace(4) %base, i64 %offset
  %beyond = getelementptr inbounds i8, ptr addrspace(4) %indexed, i64 64
  %a = load i16, ptr addrspace(4) %base
  %a.wide = sext i16 %a to i32
  store volatile i32 %a.wide, ptr addrspace(1) %out
  %b = load i16, ptr addrspace(4) %indexed
  %b.wide = sext i16 %b to i32
  store volatile i32 %b.wide, ptr addrspace(1) %out
  %c = load i16, ptr addrspace(4) %beyond
  %c.wide = sext i16 %c to i32
  store volatile i32 %c.wide, ptr addrspace(1) %out
  ret void
}

define amdgpu_cs void @messages(ptr addrspace(1) %out) {
  call void @llvm.amdgcn.s.delay.alu(i32 1)
  %doorbell = call i32 @llvm.amdgcn.s.sendmsg.rtn.i32(i32 128)
  %time = call i64 @llvm.amdgcn.s.sendmsg.rtn.i64(i32 131)
  store volatile i32 %doorbell, ptr addrspace(1) %out
  store volatile i64 %time, ptr addrspace(1) %out
  ret void
}
