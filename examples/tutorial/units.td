class NearLoad<dag field> : Pat<(i32 (sbuffer_load $buffer, imm:$offset, imm:$policy)),
                                (S_BUFFER_LOAD_DWORD_IMM $buffer, field, $policy)> {
  let When = [(ult $offset, 256), (eq (and $offset, 3), 0)];
}
def NearLoadInBytes : NearLoad<(value $offset)> { let Requires = [Gfx8Plus]; }
def NearLoadInDwords : NearLoad<(lshr $offset, 2)> { let Unless = [Gfx8Plus]; }
def FarLoad : Pat<(i32 (sbuffer_load $buffer, imm:$offset, imm:$policy)),
                  (S_BUFFER_LOAD_DWORD_SGPR $buffer, $offset, $policy)>;
