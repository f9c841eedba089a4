; RUN: --stop-after=prepare --verify --keep-going
; The callee changes its own copy of a byval argument.
define i32 @increment(ptr addrspace(5) byval(i32) %p) {
  %x = load i32, ptr addrspace(5) %p
  %y = add i32 %x, 1
  store i32 %y, ptr addrspace(5) %p
  ret i32 %y
}

define i32 @caller(i32 %x) {
  %slot = alloca i32, addrspace(5)
  store i32 %x, ptr addrspace(5) %slot
  %next = call i32 @increment(ptr addrspace(5) byval(i32) %slot)
  %same = load i32, ptr addrspace(5) %slot
  %product = mul i32 %next, %same
  ret i32 %product
}

define void @recursive() {
  call void @recursive()
  ret void
}

define void @indirect(ptr %callee) {
  call void %callee()
  ret void
}

declare void @elsewhere()

define void @external() {
  call void @elsewhere()
  ret void
}

define void @alloca_in_a_loop() {
entry:
  br label %loop
loop:
  %slot = alloca i32, addrspace(5)
  br label %loop
}
