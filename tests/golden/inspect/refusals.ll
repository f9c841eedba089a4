; RUN: explain --json
; RUN: stats
; RUN: stats --against=--remarks
; RUN: stats --against=--disable=nothing
; RUN: view -o out.png
; RUN: view -o out.html --cfg
; RUN: view -o out.svg
; RUN: view -o out.svg --function=sound --stop-after=merge
; RUN: view -o out.svg --function=refused

define amdgpu_ps void @sound() {
  ret void
}

define amdgpu_ps void @refused() {
  call void @llvm.amdgcn.no.such.thing()
  ret void
}
