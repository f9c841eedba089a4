; RUN: --mcpu=gfx1100 --stop-after=layout
; RUN: --mcpu=gfx1201 --stop-after=layout

define <4 x i32> @stack(<4 x i32> %value, i32 %index) {
  %array = alloca [64 x <4 x i32>], addrspace(5)
  %fixed = getelementptr <4 x i32>, ptr addrspace(5) %array, i32 3
  store volatile <4 x i32> %value, ptr addrspace(5) %fixed
  %chosen = getelementptr <4 x i32>, ptr addrspace(5) %array, i32 %index
  %loaded = load <4 x i32>, ptr addrspace(5) %chosen
  ret <4 x i32> %loaded
}

define i32 @scopes(ptr addrspace(1) %data, ptr addrspace(1) %flag, i32 %x) {
  store i32 %x, ptr addrspace(1) %data, !nontemporal !{i32 1}
  store atomic i32 1, ptr addrspace(1) %flag release, align 4
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") acquire, align 4
  %old = atomicrmw add ptr addrspace(1) %data, i32 %seen syncscope("workgroup") acq_rel
  call void @llvm.amdgcn.s.barrier()
  ret i32 %old
}

define amdgpu_ps float @float_atomic(<4 x i32> inreg %buffer, float %x, i32 %offset) {
  %old = call float @llvm.amdgcn.raw.buffer.atomic.fadd.f32(float %x, <4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  ret float %old
}

@table = addrspace(4) constant [2 x i32] [i32 1, i32 2]

define ptr addrspace(4) @address() {
  ret ptr addrspace(4) @table
}
