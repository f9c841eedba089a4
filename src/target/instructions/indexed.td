// Moves from and to the register of a tuple that m0 numbers.
//
// A record names the whole tuple, so that the allocator keeps it together and waits and hazards cover all of it. The
// hardware's instruction names only its first register. The index wraps, because the emitter masks what it puts in m0.

class Indexed<string unit, Instruction real, ValueType result, list<Operand> sources, dag meaning>
    : Instruction<"", real.Format, [!if(!eq(unit, "V"), Vgpr<"dst", result>, Sgpr<"dst", result>)], sources> {
  let Meaning = meaning;
  let Inputs = [M0];
  let Reads = !if(!eq(unit, "V"), [EXEC], []);
  let Requires = real.Requires;
  let Unless = real.Unless;
  /// The instruction that is encoded, on the first register of the tuple.
  Instruction OnFirstRegister = real;
}

foreach tuple = [v8i32, v16i32] in {
  defvar last = !sub(tuple.Lanes, 1);
  defvar read = (extract $src0, (and $m0, last));
  defvar written = (insert $src0, $src1, (and $m0, last));

  def S_INDIRECT_REG_READ_MOVREL_B32_V#tuple.Lanes : Indexed<"S", S_MOVRELS_B32, i32, [Sgpr<"src0", tuple>], read>;
  def V_INDIRECT_REG_READ_MOVREL_B32_V#tuple.Lanes : Indexed<"V", V_MOVRELS_B32, i32, [Vgpr<"src0", tuple>], read>;
  let Tied = "src0" in {
    def S_INDIRECT_REG_WRITE_MOVREL_B32_V#tuple.Lanes
        : Indexed<"S", S_MOVRELD_B32, tuple, [Sgpr<"src0", tuple>, Operand<"src1", i32, ScalarSource>], written>;
    def V_INDIRECT_REG_WRITE_MOVREL_B32_V#tuple.Lanes
        : Indexed<"V", V_MOVRELD_B32, tuple, [Vgpr<"src0", tuple>, VectorOperand<"src1", i32>], written>;
  }
}

// gfx9 has no such moves. There a plain move stands between `s_set_gpr_idx_on` and `_off`, which take the index.
// The fixup masks it.
foreach tuple = [v8i32, v16i32] in {
  defvar index = (and $src2, !sub(tuple.Lanes, 1));
  let Inputs = [], Reads = [M0, EXEC], Writes = [M0], Requires = [Gfx9] in {
    def V_INDIRECT_REG_READ_GPR_IDX_B32_V#tuple.Lanes
        : Indexed<"V", V_MOV_B32, i32, [Vgpr<"src0", tuple>, Sgpr<"src2">], (extract $src0, index)>;
    let Tied = "src0" in
      def V_INDIRECT_REG_WRITE_GPR_IDX_B32_V#tuple.Lanes
          : Indexed<"V", V_MOV_B32, tuple, [Vgpr<"src0", tuple>, Vgpr<"src1">, Sgpr<"src2">], (insert $src0, $src1, index)>;
  }
}
