; RUN: --mcpu=gfx600 --stop-after=combine --remarks
; Each of these keeps its type.

define amdgpu_ps void @volatile_load(ptr addrspace(3) %in, ptr addrspace(3) %out) {
  %v = load volatile <4 x i8>, ptr addrspace(3) %in
  store <4 x i8> %v, ptr addrspace(3) %out
  ret void
}

define amdgpu_ps void @volatile_store(ptr addrspace(3) %in, ptr addrspace(3) %out) {
  %v = load <4 x i8>, ptr addrspace(3) %in
  store volatile <4 x i8> %v, ptr addrspace(3) %out
  ret void
}

define amdgpu_ps void @atomic_load(ptr addrspace(3) %in, ptr addrspace(3) %out) {
  %v = load atomic <2 x i16>, ptr addrspace(3) %in monotonic, align 4
  store <2 x i16> %v, ptr addrspace(3) %out
  ret void
}

define amdgpu_ps void @extended(ptr addrspace(3) %in, ptr addrspace(3) %out) {
  %v = load <4 x i8>, ptr addrspace(3) %in
  %wide = zext <4 x i8> %v to <4 x i16>
  store <4 x i16> %wide, ptr addrspace(3) %out
  ret void
}

define amdgpu_ps void @truncated(ptr addrspace(3) %in, ptr addrspace(3) %out) {
  %v = load <4 x i16>, ptr addrspace(3) %in
  %narrow = trunc <4 x i16> %v to <4 x i8>
  store <4 x i8> %narrow, ptr addrspace(3) %out
  ret void
}

define amdgpu_ps float @also_read(ptr addrspace(3) %in, ptr addrspace(3) %out) {
  %v = load <4 x i8>, ptr addrspace(3) %in
  store <4 x i8> %v, ptr addrspace(3) %out
  %lane = extractelement <4 x i8> %v, i32 2
  %result = uitofp i8 %lane to float
  ret float %result
}

define amdgpu_ps void @no_type_of_that_size(ptr addrspace(3) %in, ptr addrspace(3) %out) {
  %v = load <3 x i8>, ptr addrspace(3) %in, align 4
  store <3 x i8> %v, ptr addrspace(3) %out, align 4
  ret void
}

define amdgpu_ps void @already_legal(ptr addrspace(3) %in, ptr addrspace(3) %out) {
  %v = load <2 x double>, ptr addrspace(3) %in
  store <2 x double> %v, ptr addrspace(3) %out
  ret void
}
