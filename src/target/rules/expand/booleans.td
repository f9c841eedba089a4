// Arithmetic on i1, as logic on lane masks. As a signed number, true is -1.

multiclass OnBooleans<list<Operation> operations, dag result> {
  foreach operation = operations in
    def _#operation : Expand<(operation i1:$x, $y), result>;
}
defm BooleanXor : OnBooleans<[add, sub, ne], (xor $x, $y)>;
defm BooleanSame : OnBooleans<[eq], (not_xor $x, $y)>;
defm BooleanAnd : OnBooleans<[mul, umin, smax], (and $x, $y)>;
defm BooleanOr : OnBooleans<[umax, smin, uaddsat, saddsat], (or $x, $y)>;
defm BooleanOnlyFirst : OnBooleans<[usubsat, ssubsat, ugt, slt], (and_not $x, $y)>;
defm BooleanOnlySecond : OnBooleans<[ult, sgt], (and_not $y, $x)>;
defm BooleanNotOnlySecond : OnBooleans<[uge, sle], (or_not $x, $y)>;
defm BooleanNotOnlyFirst : OnBooleans<[ule, sge], (or_not $y, $x)>;
defm BooleanFirst : OnBooleans<[udiv, sdiv, shl, lshr], (value $x)>;
defm BooleanZero : OnBooleans<[urem, srem, mulhs], (and $x, 0)>;

foreach operation = [abs, ctpop, bitreverse] in
  def BooleanItself_#operation : Expand<(operation i1:$x), $x>;
foreach operation = [ctlz, cttz, ctlz_nonzero, cttz_nonzero] in
  def BooleanInverted_#operation : Expand<(operation i1:$x), (inverted $x)>;
def BooleanFunnelLeft : Expand<(fshl i1:$x, $y, $n), $x>;
def BooleanFunnelRight : Expand<(fshr i1:$x, $y, $n), $y>;
def BooleanSelect : Expand<(i1 (select $c, $x, $y)), (or (and $c, (freeze $x)), (and_not (freeze $y), $c))>;

def BooleanToWord : Expand<(i32 (zero_extension i1:$c)), (select $c, 1, 0)>;
def BooleanToSignedWord : Expand<(i32 (sext i1:$c)), (select $c, -1, 0)>;
/// Zeros serve where the new bits are unspecified.
def zero_extension : Fragment<(ins $x), [(zext $x), (anyext $x)]>;
def BooleanToLong : Expand<(i64 (zero_extension i1:$c)), (zext (i32 (zext $c)))>;
def BooleanToSignedLong : Expand<(i64 (sext i1:$c)), (sext (i32 (sext $c)))>;
def WordToBoolean : Expand<(i1 (trunc i32:$x)), (ne (and $x, 1), 0)>;
def LongToBoolean : Expand<(i1 (trunc i64:$x)), (trunc (lo $x))>;

def BooleanToFloat : Expand<(uitofp i1:$c), (select $c, 1.0, 0.0)>;
def BooleanToSignedFloat : Expand<(sitofp i1:$c), (select $c, -1.0, 0.0)>;
foreach conversion = [fptoui, fptoui_sat] in
  def FloatToBoolean_#conversion : Expand<(i1 (conversion $x)), (foge $x, 1.0)>;
foreach conversion = [fptosi, fptosi_sat] in
  def FloatToBoolean_#conversion : Expand<(i1 (conversion $x)), (fole $x, -1.0)>;
