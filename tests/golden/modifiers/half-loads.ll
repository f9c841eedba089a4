; RUN: run %s --launch half-loads.json --mcpu gfx900
; RUN: run %s --launch half-loads.json --mcpu gfx906
; RUN: run %s --launch half-loads.json --mcpu gfx1030
; RUN: --mcpu gfx900 --function lds
; RUN: --mcpu gfx906 --function lds
; RUN: --mcpu gfx1030 --function global_base
; A byte or a half is loaded straight into a half of a register, except where SRAM ECC would clear the other.

define internal void @fill(ptr %from, ptr addrspace(1) %out, i32 %lane) alwaysinline {
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %word = load volatile <2 x i16>, ptr addrspace(1) %place
  %loaded0 = load i8, ptr %from
  %half0 = zext i8 %loaded0 to i16
  %both0 = insertelement <2 x i16> %word, i16 %half0, i32 0
  %to0 = getelementptr i32, ptr addrspace(1) %place, i32 1
  store volatile <2 x i16> %both0, ptr addrspace(1) %to0
  %loaded1 = load i8, ptr %from
  %half1 = zext i8 %loaded1 to i16
  %both1 = insertelement <2 x i16> %word, i16 %half1, i32 1
  %to1 = getelementptr i32, ptr addrspace(1) %place, i32 2
  store volatile <2 x i16> %both1, ptr addrspace(1) %to1
  %loaded2 = load i8, ptr %from
  %half2 = sext i8 %loaded2 to i16
  %both2 = insertelement <2 x i16> %word, i16 %half2, i32 0
  %to2 = getelementptr i32, ptr addrspace(1) %place, i32 3
  store volatile <2 x i16> %both2, ptr addrspace(1) %to2
  %loaded3 = load i8, ptr %from
  %half3 = sext i8 %loaded3 to i16
  %both3 = insertelement <2 x i16> %word, i16 %half3, i32 1
  %to3 = getelementptr i32, ptr addrspace(1) %place, i32 4
  store volatile <2 x i16> %both3, ptr addrspace(1) %to3
  %loaded4 = load i16, ptr %from
  %both4 = insertelement <2 x i16> %word, i16 %loaded4, i32 0
  %to4 = getelementptr i32, ptr addrspace(1) %place, i32 5
  store volatile <2 x i16> %both4, ptr addrspace(1) %to4
  %loaded5 = load i16, ptr %from
  %both5 = insertelement <2 x i16> %word, i16 %loaded5, i32 1
  %to5 = getelementptr i32, ptr addrspace(1) %place, i32 6
  store volatile <2 x i16> %both5, ptr addrspace(1) %to5
  ret void
}

@shared = addrspace(3) global [4 x i16] poison

define amdgpu_kernel void @global_base(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i16, ptr addrspace(1) %in, i32 1
  store volatile i16 -28031, ptr addrspace(1) %p
  %from = addrspacecast ptr addrspace(1) %p to ptr
  call void @fill(ptr %from, ptr addrspace(1) %out, i32 %lane)
  ret void
}

define amdgpu_kernel void @global_vector(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %back = sub i32 0, %lane
  %far = sext i32 %back to i64
  %p = getelementptr i16, ptr addrspace(1) %in, i64 %far
  store volatile i16 -28031, ptr addrspace(1) %p
  %from = addrspacecast ptr addrspace(1) %p to ptr
  call void @fill(ptr %from, ptr addrspace(1) %out, i32 %lane)
  ret void
}

define amdgpu_kernel void @flat(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %far = ptrtoint ptr addrspace(1) %in to i64
  %p = inttoptr i64 %far to ptr
  store volatile i16 -28031, ptr %p
  call void @fill(ptr %p, ptr addrspace(1) %out, i32 %lane)
  ret void
}

define amdgpu_kernel void @lds(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i16, ptr addrspace(3) @shared, i32 %lane
  store volatile i16 -28031, ptr addrspace(3) %p
  %from = addrspacecast ptr addrspace(3) %p to ptr
  call void @fill(ptr %from, ptr addrspace(1) %out, i32 %lane)
  ret void
}

define amdgpu_kernel void @scratch(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p = alloca i16, addrspace(5)
  store volatile i16 -28031, ptr addrspace(5) %p
  %from = addrspacecast ptr addrspace(5) %p to ptr
  call void @fill(ptr %from, ptr addrspace(1) %out, i32 %lane)
  ret void
}

define amdgpu_kernel void @scratch_indexed(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slots = alloca [64 x i16], addrspace(5)
  %p = getelementptr i16, ptr addrspace(5) %slots, i32 %lane
  store volatile i16 -28031, ptr addrspace(5) %p
  %from = addrspacecast ptr addrspace(5) %p to ptr
  call void @fill(ptr %from, ptr addrspace(1) %out, i32 %lane)
  ret void
}

; The load stays before the store.
define amdgpu_kernel void @overwritten(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %word = load volatile <2 x i16>, ptr addrspace(1) %out
  %half = load i16, ptr addrspace(1) %in
  store i16 0, ptr addrspace(1) %in
  %both = insertelement <2 x i16> %word, i16 %half, i32 1
  store <2 x i16> %both, ptr addrspace(1) %out
  ret void
}
