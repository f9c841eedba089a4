// What the modifiers of a vector instruction compute. Only a pattern's result holds these: directly around a source of
// an instruction, or around the instruction. The emitter turns each into the modifier, and the checker reads its meaning.

class Modifier<Type result, list<Type> operands, dag meaning> : Operation<result, operands> {
  let Free = 1;
  let Meaning = meaning;
}

/// A 16-bit source that is the high half of a register.
def op_sel : Modifier<i16, [i32], (high_half $src0)>;

def chosen_half : Fragment<(ins $word, $is_high), [(select (eq $is_high, 0), (low_half $word), (high_half $word))]>;
/// A packed source. For its low and its high half, 0 takes the low half of the register and 1 the high half.
def op_sel_packed : Modifier<i32, [i32, i32, i32], (halves (chosen_half $src0, $src1), (chosen_half $src0, $src2))>;

/// An f16 source of a mixed-precision instruction. Its operand may be an `op_sel`.
def mix : Modifier<f32, [f16], (fpext $src0)>;

// SDWA. The value, and the first bit and the width of a byte or a word.
def sdwa_src : Modifier<i32, [i32, i32, i32], (ubfe $src0, $src1, $src2)>;
def sdwa_sext : Modifier<i32, [i32, i32, i32], (sbfe $src0, $src1, $src2)>;
/// The low bits of the result go to that place, with zeros around them.
def sdwa_dst : Modifier<i32, [i32, i32, i32], (shl (ubfe $src0, 0, $src2), (and $src1, 31))>;

// The result times 0.5, 2.0 or 4.0. A negative zero becomes positive.
foreach type = [f16, f32, f64] in
  def omod_#type : Modifier<type, [type, type], (fadd (fmul $src0, $src1), 0.0)>;
