// Floating point on the scalar ALU. It has no modifiers, and a 16-bit result has zeros above it.

class ScalarFloat<string name, ValueType type, dag meaning, list<ValueType> sources, list<Instruction> twins = []>
    : ScalarAlu<"s_"#!tolower(name), !if(!eq(!size(sources), 1), "Sop1", "Sop2"), [type], sources, meaning> {
  let Requires = [ScalarFloats];
  let Reads = [MODE];
  let Twins = twins;
}
/// The vector unit has an instruction of the same name.
class SharedFloat<string name, ValueType type, dag meaning, list<ValueType> sources>
    : ScalarFloat<name, type, meaning, sources, [!cast<Instruction>("V_"#name)]>;

foreach type = [f16, f32] in {
  defvar suffix = "_F"#type.Bits;
  foreach row = [[fadd, "ADD"], [fsub, "SUB"], [fmul, "MUL"], [native_min, "MIN"], [native_max, "MAX"]] in {
    defvar operation = row[0];
    def S_#row[1]#suffix : SharedFloat<row[1]#suffix, type, (operation $src0, $src1), [type, type]> {
      let Commutative = operation.Commutative;
    }
  }
  foreach row = [[minimum, "MINIMUM"], [maximum, "MAXIMUM"]] in {
    defvar operation = row[0];
    def S_#row[1]#suffix : SharedFloat<row[1]#suffix, type, (operation $src0, $src1), [type, type]> {
      let Requires = [Gfx12Plus];
      let Commutative = 1;
    }
  }
  foreach row = [[ceil, "CEIL"], [floor, "FLOOR"], [ftrunc, "TRUNC"], [rint, "RNDNE"]] in {
    defvar operation = row[0];
    def S_#row[1]#suffix : SharedFloat<row[1]#suffix, type, (operation $src0), [type]>;
  }
  def S_FMAC#suffix : ScalarFloat<"fmac"#suffix, type, Fma, [type, type], [!cast<Instruction>("V_FMA"#suffix)]> {
    let Sources = [Operand<"src0", type, ScalarSource>, Operand<"src1", type, ScalarSource>, Sgpr<"src2", type>];
    let Tied = "src2";
    let Commutative = 1;
  }
  foreach comparison = FloatComparisons in {
    defvar compare = comparison.Operation;
    def S_CMP_#comparison.Name#suffix : Sopc<!tolower("s_cmp_"#comparison.Name#suffix), type, (compare $src0, $src1)> {
      let Requires = [ScalarFloats];
      let Reads = [MODE];
      let Commuted = !cast<Instruction>("S_CMP_"#comparison.Swapped#suffix);
      let Twins = [!cast<Instruction>("V_CMP_"#comparison.Name#suffix)];
    }
  }

  // The vector unit computes these, but reads and writes SGPRs.
  foreach row = [[native_exp2, "EXP"], [native_log2, "LOG"], [rcp, "RCP"], [rsq, "RSQ"], [native_sqrt, "SQRT"]] in {
    defvar operation = row[0];
    def V_S_#row[1]#suffix : Vop3<!tolower("v_s_"#row[1]#suffix), type, (operation $src0), [type]> {
      let Requires = [Gfx12Plus];
      let Results = [Sgpr<"dst", type>];
      let Sources = [Operand<"src0", type, ScalarSource>];
      let MirNames = [MirName<Gfx12Plus, "V_S_"#row[1]#suffix>];
      let Roles = ["TRANSCENDENTAL"];
      let KeepsHalfWith = ?;
      let LongDpp = 0;
    }
  }
}

foreach row = [["MK", 1], ["AK", 2]] in
  def S_FMA#row[0]#_F32 : ScalarFloat<"fma"#row[0]#"_f32", f32, Fma, [f32, f32]> {
    let Sources = !foreach(n, [0, 1, 2], Operand<"src"#n, f32, !if(!eq(n, row[1]), LiteralField, ScalarSource)>);
  }

def S_CVT_F32_I32 : SharedFloat<"CVT_F32_I32", f32, (sitofp $src0), [i32]>;
def S_CVT_F32_U32 : SharedFloat<"CVT_F32_U32", f32, (uitofp $src0), [i32]>;
def S_CVT_I32_F32 : SharedFloat<"CVT_I32_F32", i32, (fptosi_sat $src0), [f32]>;
def S_CVT_U32_F32 : SharedFloat<"CVT_U32_F32", i32, (fptoui_sat $src0), [f32]>;
def S_CVT_F16_F32 : SharedFloat<"CVT_F16_F32", f16, (fptrunc $src0), [f32]>;
def S_CVT_F32_F16 : SharedFloat<"CVT_F32_F16", f32, (fpext $src0), [f16]>;
def S_CVT_HI_F32_F16 : ScalarFloat<"cvt_hi_f32_f16", f32, (lane_as_f32 $src0, 16), [v2f16]>;
def S_CVT_PK_RTZ_F16_F32
    : ScalarFloat<"cvt_pk_rtz_f16_f32", v2f16, (cvt_pkrtz $src0, $src1), [f32, f32], [V_CVT_PKRTZ_F16_F32]>;
