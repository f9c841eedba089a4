; RUN: --mcpu=gfx803 --mtriple=amdgcn-amd-amdhsa --verify
; RUN: --mcpu=gfx900 --mtriple=amdgcn-amd-amdhsa --verify
; A flat address may lie in LDS or scratch, so before gfx9 it is accessed a dword at a time.
define void @store_pair(ptr %p, i64 %x) {
  store i64 %x, ptr %p, align 4
  ret void
}
