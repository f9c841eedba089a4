; RUN: -march=amdgcn -mcpu=tonga -O3 -verify-machineinstrs -stop-after=amdgpu-isel -o -
; RUN: -march=r600 -mcpu tahiti -mattr=-xnack -stop-after=finalize-isel
; RUN: --mcpu=gfx1250
; RUN: --mtriple=x86_64-linux-gnu
; RUN: --mattr=+warp
; RUN: --stop-after=isel
; RUN: --run-pass=combine
; RUN: --disable regalloc
; RUN: explian
; RUN: --disable merge,AddZero --jobs 2 --stop-after=build

define void @store_one(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p
  ret void
}
