; RUN: --stop-after=parse
; Allocas in address space 0, odd suffixes, and the spellings of LLVM after 22.
define spir_kernel void @floats(ptr addrspace(1) %out) denormal_fpenv(ieee, float: preservesign) {
  %slot = alloca float
  store <4 x float> <float -inf, float f0x3FB8AA3B, float +snan(0x1), float 0x1.8p+0>, ptr addrspace(1) %out
  store <2 x half> <half +qnan, half 0.1>, ptr addrspace(1) %out
  %power = call float @llvm.exp2.float(float 1.0e+00) /* a block comment */
  store float %power, ptr %slot
  ret void
}
