; RUN: --stop-after=parse
define void @f() !kcfi_type !{i32 7} {
  ret void
}
