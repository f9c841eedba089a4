; RUN: --stop-after=parse
define i32 @f(i32 %x, ptr %p) {
  store float 0x3FF0000000000001, ptr %p
  ret i32 0
}
