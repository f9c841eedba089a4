; RUN: --mcpu=gfx900

; Operands are put into the text, and a load into one is waited for.

define amdgpu_ps float @operands(ptr addrspace(4) inreg %in, float %x) {
  %n = load i64, ptr addrspace(4) %in
  %y = call float asm sideeffect "v_mov_b32 $0, ${1} ; $2 $3 ${3:n} $$ ${:comment}", "=v,v,s,i"(float %x, i64 %n, i32 100)
  ret float %y
}
