// Vector instructions whose first source comes from another lane. A lane that the controls leave out keeps $old.

class DppForm<Instruction plain>
    : Instruction<plain.Mnemonic#"_dpp", "Dpp", plain.Results,
                  !listconcat([Vgpr<"old">], !foreach(source, plain.Sources, Vgpr<source.Name, source.Type>),
                              !foreach(name, ["dpp_control", "row_mask", "bank_mask", "bound_control"], Immediate<name>))> {
  let Spellings = !foreach(spelling, plain.Spellings, Spelling<spelling.Feature, spelling.Text#"_dpp">);
  let WithoutDpp = plain;
  let Tied = "old";
  let Convergent = 1;
  let Reads = plain.Reads;
  let Requires = !listconcat([Gfx8Plus], plain.Requires);
}

foreach plain = [V_MOV_B32, V_ADD_U32, V_SUB_U32, V_AND_B32, V_OR_B32, V_XOR_B32, V_MIN_I32, V_MIN_U32, V_MAX_I32,
                 V_MAX_U32, V_MUL_I32_I24, V_MUL_U32_U24, V_ADD_F32, V_SUB_F32, V_MUL_F32, V_MIN_F32, V_MAX_F32] in
  def plain#_dpp : DppForm<plain>;
