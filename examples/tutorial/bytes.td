def NearLoad : Pat<(i32 (sbuffer_load $buffer, imm:$offset, imm:$policy)),
                   (S_BUFFER_LOAD_DWORD_IMM $buffer, $offset, $policy)> {
  let When = [(ult $offset, 256), (eq (and $offset, 3), 0)];
}
def FarLoad : Pat<(i32 (sbuffer_load $buffer, imm:$offset, imm:$policy)),
                  (S_BUFFER_LOAD_DWORD_SGPR $buffer, $offset, $policy)>;
