; RUN: --mcpu gfx900 --verify
; The lanes that are off belong to the caller. The register that v_writelane reaches is saved whole, and is no result.
define i32 @callee(i32 %old, i32 inreg %lane) {
  %new = call i32 @llvm.amdgcn.writelane.i32(i32 7, i32 %lane, i32 %old)
  ret i32 %new
}
