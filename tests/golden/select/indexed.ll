; RUN: run %s --launch indexed.json --mcpu gfx700
; RUN: run %s --launch indexed.json --mcpu gfx1030
; RUN: --mcpu gfx700 --verify
; RUN: --mcpu gfx1030 --verify --stop-after fixup --function vector
; A uniform index picks a register of a tuple through m0. One that is out of range changes no other register.

define amdgpu_ps { float, float } @vector(<8 x float> %v, float %x, i32 inreg %to, i32 inreg %from) {
  %changed = insertelement <8 x float> %v, float %x, i32 %to
  %read = extractelement <8 x float> %changed, i32 %from
  %first = insertvalue { float, float } poison, float %read, 0
  %both = insertvalue { float, float } %first, float %x, 1
  ret { float, float } %both
}

; Nine lanes take a tuple of sixteen.
define amdgpu_ps i32 @scalar(<9 x i32> inreg %v, i32 inreg %to, i32 inreg %from) {
  %changed = insertelement <9 x i32> %v, i32 1000, i32 %to
  %read = extractelement <9 x i32> %changed, i32 %from
  ret i32 %read
}

@cell = addrspace(3) global i32 poison

; m0 is the bound of LDS again in the next block.
define amdgpu_kernel void @beside_lds(ptr addrspace(1) %out, <8 x i32> %v, i32 %from) {
  %read = extractelement <8 x i32> %v, i32 %from
  %is_set = icmp ne i32 %read, 0
  br i1 %is_set, label %store, label %end
store:
  store volatile i32 %read, ptr addrspace(3) @cell
  %again = load volatile i32, ptr addrspace(3) @cell
  store i32 %again, ptr addrspace(1) %out
  br label %end
end:
  ret void
}

; The tuple would take every register that the function may use, so selects pick the lane.
define amdgpu_ps float @few_registers(<16 x float> %v, i32 inreg %from) "amdgpu-num-vgpr"="16" {
  %read = extractelement <16 x float> %v, i32 %from
  ret float %read
}
