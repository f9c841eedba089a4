; Every kind of section, symbol and relocation that a code object holds.

@table = internal addrspace(4) constant [4 x i32] [i32 10, i32 20, i32 30, i32 40]
@counter = addrspace(1) global i32 5
@zeroed = protected addrspace(1) global i32 0
@apart = hidden addrspace(1) global i32 300, section "mine"
@local = internal addrspace(1) global i32 7000
@outside = external addrspace(1) global i32
@optional = extern_weak addrspace(1) global i32
@pointers = addrspace(4) constant [3 x ptr addrspace(1)] [ptr addrspace(1) @counter, ptr addrspace(1) @local, ptr addrspace(1) @outside]
@same = alias i32, ptr addrspace(1) @counter
@entry = alias void (), ptr @helper

define internal void @helper() {
  ret void
}

define weak void @replaceable(ptr addrspace(1) %out) {
  store ptr addrspace(1) @optional, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @sum(ptr addrspace(1) %out, i32 %index) {
  %at = getelementptr i32, ptr addrspace(4) @table, i32 %index
  %a = load i32, ptr addrspace(4) %at
  %b = load volatile i32, ptr addrspace(1) @counter
  %c = load volatile i32, ptr addrspace(1) @zeroed
  %d = load volatile i32, ptr addrspace(1) @apart
  %slot = getelementptr ptr addrspace(1), ptr addrspace(4) @pointers, i32 %index
  %pointer = load ptr addrspace(1), ptr addrspace(4) %slot
  %e = load volatile i32, ptr addrspace(1) %pointer
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %abcd = add i32 %ab, %cd
  %all = add i32 %abcd, %e
  %twice = call i32 asm "s_branch 1f\0As_endpgm\0A1: v_lshlrev_b32 $0, 1, $1", "=v,v"(i32 %all)
  store volatile i32 %all, ptr addrspace(1) @zeroed
  store i32 %twice, ptr addrspace(1) %out
  ret void
}
