// Comparisons of the vector ALU. Each has a form that also writes its result to exec; from gfx10 it writes only exec.

multiclass Compare<string name, ValueType type, dag meaning, string swapped, list<ValueType> sources = [type, type]> {
  defvar requires = !if(!eq(type.Bits, 16), [Gfx8Plus], []);
  defvar clamps = !and(!eq(type.Kind, "float"), !ne(swapped, ""));
  def _#name : Vopc<"v_cmp_"#!tolower(name), type, meaning, sources> {
    let Requires = requires;
    let Commuted = !if(!eq(swapped, ""), ?, !cast<Instruction>("V_CMP_"#swapped));
    let Clamp = clamps;
  }
  let Writes = [EXEC], SideEffects = 1, ExecMeaning = meaning in {
    def X_#name : Vopc<"v_cmpx_"#!tolower(name), type, meaning, sources> {
      let Requires = requires;
      let Unless = [Gfx10Plus];
      let Clamp = clamps;
    }
    def X_#name#_nosdst : Vopc<"v_cmpx_"#!tolower(name), type, ?, sources> {
      let Requires = [Gfx10Plus];
      let Results = [];
      let Clamp = clamps;
    }
  }
}

foreach type = [i16, i32, i64] in
  foreach comparison = IntegerComparisons in
    foreach sign = ["I", "U"] in {
      defvar compare = !if(!eq(sign, "I"), comparison.Signed, comparison.Unsigned);
      defvar suffix = "_"#sign#type.Bits;
      let SignedLiteral = !eq(sign, "I") in
        defm V_CMP : Compare<comparison.Name#suffix, type, (compare $src0, $src1), comparison.Swapped#suffix>;
    }

class FloatComparison<string name, string swapped, Operation operation> {
  string Name = name;
  string Swapped = swapped;
  Operation Operation = operation;
}
defvar FloatComparisons = [
  FloatComparison<"EQ", "EQ", foeq>, FloatComparison<"NEQ", "NEQ", fune>,
  FloatComparison<"LG", "LG", fone>, FloatComparison<"NLG", "NLG", fueq>,
  FloatComparison<"O", "O", ford>, FloatComparison<"U", "U", funo>,
  FloatComparison<"LT", "GT", folt>, FloatComparison<"NLT", "NGT", fuge>,
  FloatComparison<"GT", "LT", fogt>, FloatComparison<"NGT", "NLT", fule>,
  FloatComparison<"LE", "GE", fole>, FloatComparison<"NLE", "NGE", fugt>,
  FloatComparison<"GE", "LE", foge>, FloatComparison<"NGE", "NLE", fult>];

foreach type = [f16, f32, f64] in {
  defvar suffix = "_F"#type.Bits;
  foreach comparison = FloatComparisons in {
    defvar compare = comparison.Operation;
    defm V_CMP : Compare<comparison.Name#suffix, type, (compare $src0, $src1), comparison.Swapped#suffix>;
  }
  defm V_CMP : Compare<"CLASS"#suffix, type, (is_class $src0, $src1), "", [type, i32]>;
}
