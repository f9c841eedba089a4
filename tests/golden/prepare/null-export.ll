; RUN: --mcpu gfx900 --stop-after=prepare --function=nothing
; RUN: --mcpu gfx1030 --stop-after=prepare
; From gfx10, a pixel shader that the driver expects no colour and no depth from ends without an export.
define amdgpu_ps void @nothing(i1 %keep) "amdgpu-color-export"="0" {
  call void @llvm.amdgcn.kill(i1 %keep)
  ret void
}

define amdgpu_ps void @depth(i1 %keep) "amdgpu-color-export"="0" "amdgpu-depth-export"="1" {
  call void @llvm.amdgcn.kill(i1 %keep)
  ret void
}

; No way to an `unreachable` leads around the export.
define amdgpu_ps void @unreachable(i1 %discard) {
  br i1 %discard, label %dead, label %end
dead:
  call void @llvm.amdgcn.kill(i1 false)
  unreachable
end:
  ret void
}
