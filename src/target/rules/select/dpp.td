// An operation that reads the result of a DPP move becomes a DPP instruction itself.

/// The move writes every active lane: no row or bank is masked, and a lane without a source reads zero.
def from_other_lane : Fragment<(ins $x, $control), [(folded (update_dpp ?, $x, imm:$control, 15, 15, -1))]>;

class DppInteger<Operation operation, Instruction instruction>
    : Pat<(operation (from_other_lane $x, $control), $y), (instruction (i32 (undef)), $x, $y, $control, 15, 15, 1)>;
class DppFloat<Operation operation, Instruction instruction>
    : Pat<(f32 (operation (one_use (bitcast (from_other_lane $x, $control))), $y)),
          (instruction (i32 (undef)), $x, $y, $control, 15, 15, 1)>;

/// A lane that the move leaves out holds the operation's identity, or anything, so its result is the other operand.
/// That does not hold for floats, whose operations flush denormals and quiet NaNs.
multiclass DppWithIdentity<Operation operation, int identity, Instruction instruction> {
  def Everywhere : DppInteger<operation, instruction> { let Before = [!cast<Rule>(NAME#"Masked")]; }
  def Masked : Pat<(operation (folded (update_dpp (Fragment<(ins), [identity, (undef)]>), $x, imm:$control, imm:$rows,
                                                  imm:$banks, imm:$bound)), $y),
                   (instruction $y, $x, $y, $control, $rows, $banks, $bound)>;
}

defm DppAdd : DppWithIdentity<add, 0, V_ADD_U32_dpp>;
defm DppAnd : DppWithIdentity<and, -1, V_AND_B32_dpp>;
defm DppOr : DppWithIdentity<or, 0, V_OR_B32_dpp>;
defm DppXor : DppWithIdentity<xor, 0, V_XOR_B32_dpp>;
defm DppUmin : DppWithIdentity<umin, -1, V_MIN_U32_dpp>;
defm DppUmax : DppWithIdentity<umax, 0, V_MAX_U32_dpp>;
defm DppSmin : DppWithIdentity<smin, 0x7fffffff, V_MIN_I32_dpp>;
defm DppSmax : DppWithIdentity<smax, 0x80000000, V_MAX_I32_dpp>;
def DppSub : DppInteger<sub, V_SUB_U32_dpp>;

foreach row = [[fadd, V_ADD_F32_dpp], [fsub, V_SUB_F32_dpp], [fmul, V_MUL_F32_dpp], [native_min, V_MIN_F32_dpp],
               [native_max, V_MAX_F32_dpp]] in
  def Dpp_#row[0] : DppFloat<row[0], row[1]>;
