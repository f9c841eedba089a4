; RUN: --mcpu=gfx900 --mtriple=amdgcn-amd-amdhsa --function aligned
; RUN: --mcpu=gfx900 --function unclamped
; KEEP: all
define void @aligned() align 64 "target-features"="-trap-handler" {
  call void @llvm.trap()
  unreachable
}

; Bit 21 of the first register is clear.
define amdgpu_vs void @unclamped() "amdgpu-dx10-clamp"="false" {
  ret void
}
