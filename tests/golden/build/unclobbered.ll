; RUN: --mtriple=amdgcn-amd-amdhsa --stop-after=build --remarks
; A uniform global load may use the scalar cache only if no write to its memory can come first.
define amdgpu_kernel void @store_between(ptr addrspace(1) %in, ptr addrspace(1) noalias %own, ptr addrspace(1) %out) {
  %before = load i32, ptr addrspace(1) %in
  store i32 %before, ptr addrspace(1) %out
  %after = load i32, ptr addrspace(1) %in
  %apart = load i32, ptr addrspace(1) %own
  %sum = add i32 %after, %apart
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @store_later_in_loop(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  br label %loop
loop:
  %value = load i32, ptr addrspace(1) %in
  store i32 %value, ptr addrspace(1) %out
  %again = icmp ne i32 %value, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Another wave may have run the store, and then set the flag.
define amdgpu_kernel void @after_atomic(ptr addrspace(1) %data, ptr addrspace(3) %flag) {
  %ready = load atomic i32, ptr addrspace(3) %flag acquire, align 4
  %value = load i32, ptr addrspace(1) %data
  %sum = add i32 %value, %ready
  store i32 %sum, ptr addrspace(1) %data
  ret void
}
