; RUN: --remarks --stop-after=combine
; KEEP: remarks illegal-type-copy

define void @copied(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %bytes = load <4 x i8>, ptr addrspace(1) %from
  store <4 x i8> %bytes, ptr addrspace(1) %to
  ret void
}

define <4 x i8> @also_computed_on(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %bytes = load <4 x i8>, ptr addrspace(1) %from
  store <4 x i8> %bytes, ptr addrspace(1) %to
  %squares = mul <4 x i8> %bytes, %bytes
  ret <4 x i8> %squares
}

define void @volatile_load(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %bytes = load volatile <4 x i8>, ptr addrspace(1) %from
  store <4 x i8> %bytes, ptr addrspace(1) %to
  ret void
}

define void @volatile_store(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %bytes = load <4 x i8>, ptr addrspace(1) %from
  store volatile <4 x i8> %bytes, ptr addrspace(1) %to
  ret void
}

define void @odd_size(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %bytes = load <3 x i8>, ptr addrspace(1) %from
  store <3 x i8> %bytes, ptr addrspace(1) %to
  ret void
}
