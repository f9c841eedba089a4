; RUN: --mtriple=amdgcn-amd-amdhsa --mcpu=gfx900 --verify --stop-after=prepare
; OpenCL's printf writes the number of its format and its arguments to a buffer. A constant string is copied.
@format = private addrspace(4) constant [10 x i8] c"%d %s %f\0A\00"
@word = private addrspace(4) constant [6 x i8] c"hello\00"

declare i32 @printf(ptr addrspace(4), ...)

define amdgpu_kernel void @prints(i8 %small, float %real) {
  %wide = fpext float %real to double
  %status = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, i8 %small, ptr addrspace(4) @word, double %wide)
  ret void
}
