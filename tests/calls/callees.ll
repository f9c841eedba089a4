; Functions that callers.ll calls. One calls back.
target triple = "amdgcn-amd-amdhsa"

declare hidden i32 @back(i32)

define hidden i32 @extended(i8 signext %a, i16 zeroext %b, i1 %c) {
  %wide.a = sext i8 %a to i32
  %wide.b = zext i16 %b to i32
  %sum = add i32 %wide.a, %wide.b
  %result = select i1 %c, i32 %sum, i32 %wide.a
  ret i32 %result
}

; The last arguments are on the stack.
define hidden i32 @many(<30 x i32> %first, i64 %across, half %small, i32 %last) {
  %a = extractelement <30 x i32> %first, i32 29
  %high = lshr i64 %across, 32
  %b = trunc i64 %high to i32
  %c = fptoui half %small to i32
  %ab = add i32 %a, %b
  %cd = mul i32 %c, %last
  %sum = add i32 %ab, %cd
  ret i32 %sum
}

define hidden void @records(ptr addrspace(5) sret([2 x i32]) %result, ptr addrspace(5) byval({ i8, i32 }) %copy) {
  %field = getelementptr i8, ptr addrspace(5) %copy, i32 4
  %x = load i32, ptr addrspace(5) %field
  store volatile i32 0, ptr addrspace(5) %field
  %second = getelementptr i32, ptr addrspace(5) %result, i32 1
  store i32 %x, ptr addrspace(5) %second
  ret void
}

; Too many dwords for the registers.
define hidden [40 x i32] @large(i32 %x) {
  %result = insertvalue [40 x i32] zeroinitializer, i32 %x, 39
  ret [40 x i32] %result
}

define hidden i32 @inputs() {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %place = getelementptr i8, ptr addrspace(4) %packet, i32 12
  %grid = load i32, ptr addrspace(4) %place
  %scaled = mul i32 %group, %grid
  %sum = add i32 %scaled, %item
  ret i32 %sum
}

define hidden i32 @variadic(i32 %first, ...) {
  %slot = alloca ptr, addrspace(5)
  %list = addrspacecast ptr addrspace(5) %slot to ptr
  call void @llvm.va_start.p0(ptr %list)
  %next = load ptr, ptr %list
  %second = load i32, ptr %next
  %after = getelementptr i8, ptr %next, i32 4
  %real = load double, ptr %after, align 4
  call void @llvm.va_end.p0(ptr %list)
  %third = fptosi double %real to i32
  %product = mul i32 %second, %third
  %sum = add i32 %product, %first
  ret i32 %sum
}

; The sum of 1 to n, by way of the other file, with a variable alloca in each frame.
define hidden i32 @forth(i32 %n) {
entry:
  %is.end = icmp eq i32 %n, 0
  br i1 %is.end, label %end, label %more
more:
  %room = alloca i32, i32 %n, addrspace(5)
  store volatile i32 %n, ptr addrspace(5) %room
  %less = sub i32 %n, 1
  %rest = call i32 @back(i32 %less)
  %kept = load volatile i32, ptr addrspace(5) %room
  %sum = add i32 %rest, %kept
  ret i32 %sum
end:
  ret i32 0
}

define hidden i32 @doubled(i32 %x) {
  call void asm sideeffect "v_mov_b32 v40, 0\0As_mov_b32 s36, 0\0As_mov_b32 s50, 0", "~{v40},~{s36},~{s50}"()
  %result = shl i32 %x, 1
  ret i32 %result
}

define hidden i32 @negated(i32 %x) {
  %result = sub i32 0, %x
  ret i32 %result
}
