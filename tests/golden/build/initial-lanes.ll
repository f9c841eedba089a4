; RUN: --mcpu=gfx700 --stop-after=select
; No vector instruction may come before exec is set, not even the conversion of an argument.
define amdgpu_vs half @from_input(i64 inreg %table, half %x, i32 inreg %counts) {
  call void @llvm.amdgcn.init.exec.from.input(i32 %counts, i32 8)
  ret half %x
}
