; RUN: --mcpu=gfx600 --stop-after=combine --remarks
; A load of an illegal type that is only stored is copied as the legal type of its size and alignment.

define amdgpu_ps void @to_two_places(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(3) %lds) {
  %pixel = load <4 x i8>, ptr addrspace(1) %in, align 4
  store <4 x i8> %pixel, ptr addrspace(1) %out, align 4
  store <4 x i8> %pixel, ptr addrspace(3) %lds, align 2
  ret void
}

define amdgpu_ps void @four_dwords(ptr addrspace(3) %in, ptr addrspace(3) %out) {
  %row = load <8 x i16>, ptr addrspace(3) %in, align 16
  store <8 x i16> %row, ptr addrspace(3) %out, align 16
  ret void
}

define amdgpu_ps void @two_bytes(ptr addrspace(3) %in, ptr addrspace(3) %out) {
  %pair = load <2 x i8>, ptr addrspace(3) %in, align 1
  store <2 x i8> %pair, ptr addrspace(3) %out, align 2
  ret void
}
