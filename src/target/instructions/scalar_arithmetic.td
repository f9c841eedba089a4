// Sums, products and comparisons of the scalar ALU.

def sum_overflows : Fragment<(ins $x, $y), [(slt (and (xor $x, (add $x, $y)), (xor $y, (add $x, $y))), 0)]>;
def difference_overflows : Fragment<(ins $x, $y), [(slt (and (xor $x, $y), (xor $x, (sub $x, $y))), 0)]>;

/// SCC tells whether the result is other than zero.
class Sop1Test<string mnemonic, ValueType type, dag meaning, list<ValueType> sources = [type]>
    : Sop1<mnemonic, type, meaning, sources> {
  let SccMeaning = (ne (type meaning), 0);
}
class Sop2Test<string mnemonic, ValueType type, dag meaning, list<ValueType> sources = [type, type]>
    : Sop2<mnemonic, type, meaning, sources> {
  let SccMeaning = (ne (type meaning), 0);
}

let Commutative = 1 in {
  def S_ADD_U32 : Sop2<"s_add_u32", i32, (add $src0, $src1)> {
    let SccMeaning = (carry $src0, $src1, 0);
    let Twins = [V_ADD_CO_U32];
    let OtherScc = S_ADD_I32;
  }
  def S_ADD_I32 : Sop2<"s_add_i32", i32, (add $src0, $src1)> {
    let SccMeaning = (sum_overflows $src0, $src1);
    let Twins = [V_ADD_U32, V_ADD_CO_U32];
    let InPlace = S_ADDK_I32;
  }
  def S_ADDC_U32 : Sop2<"s_addc_u32", i32, (addc $src0, $src1, $scc)> {
    let Inputs = [SCC];
    let SccMeaning = (carry $src0, $src1, $scc);
    let Twins = [V_ADDC_U32];
  }
  def S_MUL_I32 : Sop2<"s_mul_i32", i32, (mul $src0, $src1)> {
    let Twins = [V_MUL_LO_U32];
    let InPlace = S_MULK_I32;
  }
  let Requires = [Gfx9Plus] in {
    def S_MUL_HI_U32 : Sop2<"s_mul_hi_u32", i32, (mulhu $src0, $src1)> { let Twins = [V_MUL_HI_U32]; }
    def S_MUL_HI_I32 : Sop2<"s_mul_hi_i32", i32, (mulhs $src0, $src1)> { let Twins = [V_MUL_HI_I32]; }
  }
}

def S_SUB_U32 : Sop2<"s_sub_u32", i32, (sub $src0, $src1)> {
  let SccMeaning = (ult $src0, $src1);
  let Twins = [V_SUB_CO_U32];
}
def S_SUB_I32 : Sop2<"s_sub_i32", i32, (sub $src0, $src1)> {
  let SccMeaning = (difference_overflows $src0, $src1);
  let Twins = [V_SUB_U32, V_SUB_CO_U32];
}
def S_SUBB_U32 : Sop2<"s_subb_u32", i32, (subb $src0, $src1, $scc)> {
  let Inputs = [SCC];
  let SccMeaning = (borrow $src0, $src1, $scc);
  let Twins = [V_SUBB_U32];
}

foreach n = [1, 2, 3, 4] in
  def S_LSHL#n#_ADD_U32 : Sop2<"s_lshl"#n#"_add_u32", i32, (add (shl $src0, n), $src1)> {
    let Requires = [Gfx9Plus];
    let SccMeaning = (ugt (add (shl (i64 (zext $src0)), n), (zext $src1)), 0xffffffff);
  }

class ScalarExtreme<string name, Operation extreme, Operation takes_first>
    : Sop2<"s_"#!tolower(name), i32, (extreme $src0, $src1)> {
  let SccMeaning = (takes_first $src0, $src1);
  let Commutative = 1;
  let Twins = [!cast<Instruction>("V_"#name)];
}
def S_MIN_I32 : ScalarExtreme<"MIN_I32", smin, slt>;
def S_MIN_U32 : ScalarExtreme<"MIN_U32", umin, ult>;
def S_MAX_I32 : ScalarExtreme<"MAX_I32", smax, sgt>;
def S_MAX_U32 : ScalarExtreme<"MAX_U32", umax, ugt>;

def S_ABS_I32 : Sop1Test<"s_abs_i32", i32, (abs $src0)>;
def S_ABSDIFF_I32 : Sop2Test<"s_absdiff_i32", i32, (abs (sub $src0, $src1))>;

def S_MOVK_I32 : Sopk<"s_movk_i32", (value $value)>;
def S_CMOVK_I32 : SopkUpdate<"s_cmovk_i32", (select $scc, $value, $src0)> { let Inputs = [SCC]; }
def S_ADDK_I32 : SopkUpdate<"s_addk_i32", (add $src0, $value)> { let SccMeaning = (sum_overflows $src0, $value); }
def S_MULK_I32 : SopkUpdate<"s_mulk_i32", (mul $src0, $value)>;

/// A comparison: its name, the name of the one with the sources swapped, and its operations.
class IntegerComparison<string name, string swapped, Operation signed, Operation unsigned> {
  string Name = name;
  string Swapped = swapped;
  Operation Signed = signed;
  Operation Unsigned = unsigned;
}
defvar IntegerComparisons = [
  IntegerComparison<"EQ", "EQ", eq, eq>, IntegerComparison<"NE", "NE", ne, ne>,
  IntegerComparison<"LT", "GT", slt, ult>, IntegerComparison<"GT", "LT", sgt, ugt>,
  IntegerComparison<"LE", "GE", sle, ule>, IntegerComparison<"GE", "LE", sge, uge>];

foreach comparison = IntegerComparisons in {
  defvar name = !if(!eq(comparison.Name, "NE"), "LG", comparison.Name);
  defvar swapped = !if(!eq(comparison.Name, "NE"), "LG", comparison.Swapped);
  defvar ignores_sign = !eq(name, swapped);
  foreach sign = ["I", "U"] in {
    defvar compare = !if(!eq(sign, "I"), comparison.Signed, comparison.Unsigned);
    def S_CMP_#name#_#sign#"32" : Sopc<!tolower("s_cmp_"#name#"_"#sign#"32"), i32, (compare $src0, $src1)> {
      let Commuted = !cast<Instruction>("S_CMP_"#swapped#"_"#sign#"32");
      let Twins = [!cast<Instruction>("V_CMP_"#comparison.Name#"_"#sign#"32")];
      let SignedValueForm = !if(!or(ignores_sign, !eq(sign, "I")), !cast<Instruction>("S_CMPK_"#name#"_I32"), ?);
      let UnsignedValueForm = !if(!or(ignores_sign, !eq(sign, "U")), !cast<Instruction>("S_CMPK_"#name#"_U32"), ?);
    }
    // The unsigned forms read their constant without a sign.
    def S_CMPK_#name#_#sign#"32"
        : SopkCompare<!tolower("s_cmpk_"#name#"_"#sign#"32"),
                      (compare $src0, !if(!eq(sign, "I"), (value $value), (and $value, 0xffff)))> {
      let Unless = [Gfx12Plus];
    }
  }
}

let Requires = [Gfx8Plus], Commutative = 1 in {
  def S_CMP_EQ_U64 : Sopc<"s_cmp_eq_u64", i64, (eq $src0, $src1)> { let Twins = [V_CMP_EQ_U64]; }
  def S_CMP_LG_U64 : Sopc<"s_cmp_lg_u64", i64, (ne $src0, $src1)> { let Twins = [V_CMP_NE_U64]; }
}

let Requires = [Gfx12Plus] in {
  def S_ADD_U64 : Sop2<"s_add_nc_u64", i64, (add $src0, $src1)> { let Commutative = 1; }
  def S_SUB_U64 : Sop2<"s_sub_nc_u64", i64, (sub $src0, $src1)>;
  def S_MUL_U64 : Sop2<"s_mul_u64", i64, (mul $src0, $src1)> { let Commutative = 1; }
}
