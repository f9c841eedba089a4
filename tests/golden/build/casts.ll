; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx803 --stop-after=build
; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx900 --stop-after=build
; The null of LDS is all ones. Before gfx9 the aperture is loaded.
define ptr @to_flat(ptr addrspace(3) %pointer) {
  %flat = addrspacecast ptr addrspace(3) %pointer to ptr
  ret ptr %flat
}

define ptr addrspace(5) @from_flat(ptr %pointer) {
  %private = addrspacecast ptr %pointer to ptr addrspace(5)
  ret ptr addrspace(5) %private
}
