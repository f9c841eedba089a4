; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx900
; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx900 --mattr=-xnack
; RUN: --mtriple=amdgcn-amd-amdpal --mcpu=gfx900

; Functions that disagree on xnack, an unknown code-object version, and PAL metadata that ends too soon.

define amdgpu_kernel void @replays() "target-features"="+xnack" {
  ret void
}

define amdgpu_kernel void @faults() "target-features"="-xnack" {
  ret void
}

!llvm.module.flags = !{!0}
!amdgpu.pal.metadata.msgpack = !{!1}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 300}
!1 = !{!"\82\A1a"}
