// Floating-point arithmetic that has no instruction on some GPU.

def single : Fragment<(ins $x), [(f32 (fpext $x))]>;
def bits_of_half : Fragment<(ins $x), [(i32 (anyext (i16 (bitcast $x))))]>;
def half_of_bits : Fragment<(ins $x), [(f16 (bitcast (i16 (trunc $x))))]>;
def high_word : Fragment<(ins $x), [(hi (i64 (bitcast $x)))]>;
def with_high_word : Fragment<(ins $x, $high), [(f64 (bitcast (pair (lo (i64 (bitcast $x))), $high)))]>;

// Before gfx8 a half is computed as a float, which is wide enough that rounding twice does no harm.
let Unless = [Gfx8Plus] in {
  foreach operation = [fadd, fsub, fmul, minnum, maxnum, native_min, native_max] in
    def HalfAsFloat_#operation : Expand<(f16 (operation $x, $y)), (fptrunc (operation (single $x), (single $y)))>;
  foreach operation = [floor, ceil, ftrunc, rint, fsqrt, rcp, rsq, native_sqrt, saturate] in
    def HalfAsFloat_#operation : Expand<(f16 (operation $x)), (fptrunc (operation (single $x)))>;
  foreach relation = FloatRelations in {
    defvar holds = relation.Holds;
    def HalfAsFloat_#holds : Expand<(holds f16:$x, $y), (holds (single $x), (single $y))>;
  }
  def HalfFma : Expand<(f16 (fma $x, $y, $z)), (fptrunc (f64 (fma (fpext $x), (fpext $y), (fpext $z))))>;
  def HalfMulAdd : Expand<(f16 (fmuladd $x, $y, $z)), (fadd (fmul $x, $y), $z)>;
  def HalfLdexp : Expand<(f16 (ldexp $x, $n)), (fptrunc (ldexp (single $x), $n))>;
  def HalfFrexpMant : Expand<(f16 (frexp_mant $x)), (fptrunc (frexp_mant (single $x)))>;
  def HalfFrexpExp : Expand<(frexp_exp f16:$x), (frexp_exp (single $x))>;
  def HalfCanonicalize : Expand<(f16 (canonicalize $x)), (fptrunc (native_max (single $x), (single $x)))>;
  // As a float a denormal half is normal, and a NaN is quiet, so the class is read from the bits.
  def HalfClass : Expand<(is_class f16:$x, $classes),
    (with (and (bits_of_half $x), 0x7fff):$magnitude,
          (select (eq $magnitude, 0), 0, (select (ult $magnitude, 0x400), 1, (select (ult $magnitude, 0x7c00), 2, 3))):$rank,
          (select (eq (and (bits_of_half $x), 0x8000), 0), (add $rank, 6), (sub 5, $rank)):$number,
          (select (ugt $magnitude, 0x7c00), (and (lshr $magnitude, 9), 1), $number):$class,
          (ne (and (lshr $classes, $class), 1), 0))>;
}

def MulAddFused : Expand<(fmuladd $x, $y, $z), (fma $x, $y, $z)>;
def MulAddPairFused : Expand<(v2f16 (fmuladd $x, $y, $z)), (fma $x, $y, $z)>;
def MulAddFlushing : Expand<(f32 (fmuladd $x, $y, $z)), (fmad $x, $y, $z)> {
  let Requires = [MadMac32];
  let Unless = [F32Denormals];
}
def MulAddApart : Expand<(f32 (fmuladd $x, $y, $z)), (fadd (fmul $x, $y), $z)> { let Unless = [FastFma32]; }
def : Order<[MulAddFlushing, MulAddApart]>;
def SubDouble : Expand<(f64 (fsub $x, $y)), (fadd $x, (fneg $y))>;
def SubPair : Expand<(v2f16 (fsub $x, $y)), (fadd $x, (fneg $y))>;

// In IEEE mode the instructions return a signalling NaN, so it is quieted first.
foreach row = [[minnum, native_min], [maxnum, native_max]] in {
  defvar operation = row[0];
  defvar native = row[1];
  foreach type = [f16, f32, f64, v2f16] in {
    defvar requires = !if(!eq(type.Bits, 16), [Gfx8Plus], []);
    def Quieted_#operation#_#type : Expand<(type (operation $x, $y)), (native (canonicalize $x), (canonicalize $y))> {
      let Requires = !listconcat(requires, [Ieee]);
    }
    def Direct_#operation#_#type : Expand<(type (operation $x, $y)), (native $x, $y)> {
      let Requires = requires;
      let Unless = [Ieee];
    }
  }
  def NoNans_#operation : Expand<(nnan (operation $x, $y)), (native $x, $y)>;
}
let Unless = [Gfx12Plus] in {
  def Minimum : Expand<(minimum $x, $y), (select (funo $x, $y), (fadd $x, $y), (native_min $x, $y))>;
  def Maximum : Expand<(maximum $x, $y), (select (funo $x, $y), (fadd $x, $y), (native_max $x, $y))>;
}
def MedianOfHalves : Expand<(f16 (fmed3 $x, $y, $z)), (fptrunc (fmed3 (single $x), (single $y), (single $z)))> {
  let Unless = [Gfx9Plus];
}

def CopySignHalf : Expand<(f16 (copysign $x, $y)), (half_of_bits (bfi 0x7fff, (bits_of_half $x), (bits_of_half $y)))>;
def CopySignPair : Expand<(v2f16 (copysign $x, $y)), (bitcast (bfi 0x7fff7fff, (bitcast $x), (bitcast $y)))>;
def CopySignFloat : Expand<(f32 (copysign $x, $y)), (bitcast (bfi 0x7fffffff, (bitcast $x), (bitcast $y)))>;
def CopySignDouble : Expand<(f64 (copysign $x, $y)), (with_high_word $x, (bfi 0x7fffffff, (high_word $x), (high_word $y)))>;
def SelectHalf : Expand<(f16 (select $c, $x, $y)), (half_of_bits (select $c, (bits_of_half $x), (bits_of_half $y)))>;
def SelectDouble : Expand<(f64 (select $c, $x, $y)), (bitcast (i64 (select $c, (bitcast $x), (bitcast $y))))>;

def Round : Expand<(round $x),
  (with (ftrunc $x):$whole, (fadd $whole, (copysign (select (foge (fabs (fsub $x, $whole)), 0.5), 1.0, 0.0), $x)))>;

// gfx6 does not round doubles. Adding 2^52 leaves no bits for a fraction.
let Requires = [Gfx6] in {
  def RintDouble : Expand<(f64 (rint $x)),
    (select (folt (fabs $x), 4503599627370496.0),
            (copysign (fadd (fadd (fabs $x), 4503599627370496.0), -4503599627370496.0), $x), $x)>;
  def FloorDouble : Expand<(f64 (floor $x)), (select (fogt (rint $x), $x), (fadd (rint $x), -1.0), (rint $x))>;
  def CeilDouble : Expand<(f64 (ceil $x)), (fneg (floor (fneg $x)))>;
  def TruncDouble : Expand<(f64 (ftrunc $x)), (copysign (floor (fabs $x)), $x)>;
}

def within : Fragment<(ins $x, $greatest), [(native_max (native_min $x, $greatest), (fneg $greatest))]>;
let Requires = [Gfx8Plus] in {
  def RsqClampFloat : Expand<(f32 (rsq_clamp $x)), (within (rsq $x), GreatestF32)>;
  def RsqClampDouble : Expand<(f64 (rsq_clamp $x)), (within (rsq $x), GreatestF64)>;
}
