// LLVM's spellings. Those that mean just what ours do work, and the error for each of the others gives ours.

class GCNPat<dag from, dag to> : Pat<from, to>;
class AMDGPUPat<dag from, dag to> : Pat<from, to>;
def srl : Fragment<(ins $x, $n), [(lshr $x, $n)]>;
def sra : Fragment<(ins $x, $n), [(ashr $x, $n)]>;

/// What the error for an unknown name, class or field says, in place of a guess.
class Hint<list<string> words, string help> {
  list<string> Words = words;
  string Help = help;
  /// The words are endings of a known name.
  bit Suffix = 0;
}

foreach row = [
    ["srl", "lshr"], ["sra", "ashr"], ["timm", "imm"], ["fpimm", "imm"], ["bitconvert", "bitcast"],
    ["zero_extend", "zext"], ["sign_extend", "sext"], ["any_extend", "anyext"], ["truncate", "trunc"],
    ["fpextend", "fpext"], ["fpround", "fptrunc"], ["fp_to_sint", "fptosi"], ["fp_to_uint", "fptoui"],
    ["sint_to_fp", "sitofp"], ["uint_to_fp", "uitofp"], ["fminnum", "minnum"], ["fmaxnum", "maxnum"],
    ["fminnum_ieee", "native_min"], ["fmaxnum_ieee", "native_max"], ["fminimum", "minimum"], ["fmaximum", "maximum"],
    ["fcanonicalize", "canonicalize"], ["fcopysign", "copysign"], ["ffloor", "floor"], ["fceil", "ceil"],
    ["frint", "rint"], ["fldexp", "ldexp"], ["fexp2", "exp2"], ["flog2", "log2"], ["fsin", "sin"], ["fcos", "cos"],
    ["ctlz_zero_undef", "ctlz_nonzero"], ["cttz_zero_undef", "cttz_nonzero"], ["extractelt", "extract"],
    ["insertelt", "insert"], ["zextloadi8", "load_u8"], ["sextloadi8", "load_i8"], ["zextloadi16", "load_u16"],
    ["sextloadi16", "load_i16"], ["truncstorei8", "store_b8"], ["truncstorei16", "store_b16"],
    ["AMDGPUclamp", "saturate"], ["AMDGPUrcp", "rcp"], ["AMDGPUrsq", "rsq"], ["AMDGPUfmed3", "fmed3"],
    ["AMDGPUbfe_u32", "ubfe"], ["AMDGPUbfe_i32", "sbfe"], ["AMDGPUbfi", "bfi"], ["AMDGPUmul_u24", "mul_u24"],
    ["AMDGPUmul_i24", "mul_i24"], ["AMDGPUperm", "perm"], ["SIsbuffer_load", "sbuffer_load"], ["ops", "ins"],
    ["seteq", "eq"], ["setne", "ne"], ["setlt", "slt"], ["setle", "sle"], ["setgt", "sgt"], ["setge", "sge"],
    ["setult", "ult"], ["setule", "ule"], ["setugt", "ugt"], ["setuge", "uge"]] in
  def : Hint<[row[0]], "write `"#row[1]#"`">;

def : Hint<["not"], "write `(xor $x, -1)`">;
def : Hint<["ineg"], "write `(sub 0, $x)`">;
def : Hint<["rotl", "rotr"], "write `(fshl $x, $x, $n)` or `(fshr $x, $x, $n)`">;
def : Hint<["sext_inreg"], "write `(sbfe $x, 0, WIDTH)`">;
def : Hint<["setcc"], "each comparison is an operation, such as `(slt $x, $y)` or `(folt $x, $y)`">;
def : Hint<["node", "VGPR_32", "SReg_32", "SReg_64", "VReg_64", "VSrc_b32", "VSrc_f32", "SSrc_b32"],
           "write a bare variable, or a type as in `i32:$x`; the compiler picks the registers">;
def : Hint<["VOP3Mods", "VOP3Mods0", "VOP3NoMods", "VOP3PMods", "SRCMODS", "DSTCLAMP", "DSTOMOD"],
           "leave modifiers out: signs fold into sources by themselves, and `(clamp ...)` and `(omod_f32 ..., 2.0)` set the rest">;
def : Hint<["VOP3PMadMixMods", "VOP3OpSelMods"], "on the right, write `(mix $half)` or `(op_sel $word)` as the source">;
def : Hint<["EXTRACT_SUBREG", "sub0", "sub1"], "write `(pair $low, $high)`, `(lo $x)` and `(hi $x)`">;
def : Hint<["COPY_TO_REGCLASS"], "leave it out; the compiler copies between banks">;
def : Hint<["PatFrag", "PatFrags"], "write `Fragment<(ins $x, ...), [body, ...]>`">;
def : Hint<["PatLeaf", "ImmLeaf"], "match `imm:$c`, and say `let When = [condition];`">;
def : Hint<["SDNodeXForm"], "compute the constant on the right, as in `(sub 32, $c)`">;
def : Hint<["UniformBinFrag", "UniformUnaryFrag"], "write `(uniform ...)` around the operation">;
def : Hint<["DivergentBinFrag", "DivergentUnaryFrag"], "write `(divergent ...)` around the operation">;
def : Hint<["HasOneUseBinOp", "HasOneUseUnaryOp"], "write `(one_use ...)` around the operation">;
def : Hint<["SubtargetPredicate", "OtherPredicates", "Predicates"], "say `let Requires = [...];` or `let Unless = [...];`">;
def : Hint<["AddedComplexity"], "say `let Before = [...];`; loaded rules already come before the built-in ones">;
foreach number = [7, 8, 9, 10] in
  def : Hint<["isGFX"#number#"Plus"], "write `Gfx"#number#"Plus`">;

let Suffix = 1 in {
  def : Hint<["_e32", "_e64"], "the compiler picks the encoding, and modifiers are no operands">;
  def : Hint<["_sdwa"], "`sdwa_src`, `sdwa_sext` and `sdwa_dst` select bytes and words">;
  def : Hint<["_gfx9", "_vi", "_gfx10"], "one record serves every generation">;
  def : Hint<["_oneuse"], "`(one_use ...)` goes around the operation">;
}
