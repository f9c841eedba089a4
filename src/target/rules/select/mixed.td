// Multiply-adds that convert halves on the way. The emitter folds each source's `fpext` into the instruction.

def from_half : Fragment<(ins $x), [(f32 (mixable (fpext f16:$half):$x))]>;
/// `$x * $y + $z` with a factor or the addend widened. `guard` says whether a product and a sum may become one.
class MixedSum<Fragment guard> : Fragment<(ins $x, $y, $z), [
  (guard (fadd (one_use (guard (fmul (from_half $x), $y))), $z)), (guard (fadd (one_use (guard (fmul $x, $y))), (from_half $z)))]>;
class MixedTernary<Operation operation>
    : Fragment<(ins $x, $y, $z), [(operation (from_half $x), $y, $z), (operation $x, $y, (from_half $z))]>;
def mixed_fma : MixedTernary<fma>;
def mixed_fmad : MixedTernary<fmad>;
def mixed_contracted_sum : MixedSum<if_contract>;
def mixed_sum : MixedSum<always>;

/// The forms that give a half may round only once, so they need `contract` on both roundings.
multiclass MixedResults<Fragment sum, string family> {
  defvar whole = !cast<Instruction>(family#"_F32");
  defvar rounded = (f16 (contract (fptrunc (one_use (contract (sum $x, $y, $z))))));
  def Float : Pat<(sum $x, $y, $z), (whole $x, $y, $z)>;
  def Clamped : Pat<(saturate (one_use (sum $x, $y, $z))), (clamp (whole $x, $y, $z))>;
  def Low : Pat<rounded, (!cast<Instruction>(family#"LO_F16") $x, $y, $z, (i32 (undef)))>;
  def High : Pat<(pack $low, (anyext (i16 (bitcast (one_use rounded))))), (!cast<Instruction>(family#"HI_F16") $x, $y, $z, $low)>;
}
multiclass MixedDifferences<Fragment guard, Instruction instruction> {
  defvar product = (one_use (guard (fmul (from_half $x), $y)));
  def Sub : Pat<(guard (fsub product, $z)), (instruction $x, $y, (fneg $z))>;
  def SubFrom : Pat<(guard (fsub $z, product)), (instruction (fneg $x), $y, $z)> { let Before = [!cast<Rule>(NAME#"Sub")]; }
}

defm MixFused : MixedResults<mixed_fma, "V_FMA_MIX">;
defm MixContracted : MixedResults<mixed_contracted_sum, "V_FMA_MIX">;
defm MixContracted : MixedDifferences<if_contract, V_FMA_MIX_F32>;
let Unless = [F32Denormals] in {
  defm MixMad : MixedResults<mixed_fmad, "V_MAD_MIX">;
  defm MixFlushing : MixedResults<mixed_sum, "V_MAD_MIX">;
  defm MixFlushing : MixedDifferences<always, V_MAD_MIX_F32>;
}
def : Order<[MixContracted, MixFlushing, FuseFloat]>;
