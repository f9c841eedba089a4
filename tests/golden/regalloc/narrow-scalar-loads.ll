; RUN: --mtriple=amdgcn-amd-amdpal --mcpu=gfx1030 --verify --stop-after=merge
; Sixteen dwords would leave no room for the address, so the load is split, and its parts do not merge again.
define amdgpu_cs <16 x float> @split(ptr addrspace(4) inreg %in) "amdgpu-num-sgpr"="28" {
  %loaded = load <16 x float>, ptr addrspace(4) %in, align 4
  ret <16 x float> %loaded
}
