// The halves of a dual instruction. Each does what its short instruction does, and both read before either writes.

class DualHalf<string name, Instruction single> : Instruction<"v_dual_"#name, "Dual", single.Results, single.Sources> {
  let Single = single;
  let Tied = single.Tied;
  let Reads = single.Reads;
  let Meaning = single.Meaning;
  let Requires = [DualIssue];
  let Unless = single.Unless;
}

foreach row = [["fmac_f32", V_FMAC_F32], ["fmaak_f32", V_FMAAK_F32], ["fmamk_f32", V_FMAMK_F32], ["mul_f32", V_MUL_F32],
               ["add_f32", V_ADD_F32], ["sub_f32", V_SUB_F32], ["subrev_f32", V_SUBREV_F32],
               ["mul_dx9_zero_f32", V_MUL_LEGACY_F32], ["mov_b32", V_MOV_B32], ["cndmask_b32", V_CNDMASK_B32],
               ["max_f32", V_MAX_F32], ["min_f32", V_MIN_F32], ["dot2acc_f32_f16", V_DOT2C_F32_F16],
               ["add_nc_u32", V_ADD_U32], ["lshlrev_b32", V_LSHLREV_B32], ["and_b32", V_AND_B32]] in
  def V_DUAL_#!toupper(row[0]) : DualHalf<row[0], row[1]>;
