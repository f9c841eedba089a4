; RUN: --stop-after=parse
define i32 @f(i32 %x, ptr %p) {
  fence syncscope("galaxy") acquire
  ret i32 0
}
