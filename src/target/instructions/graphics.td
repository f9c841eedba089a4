// Interpolation of a pixel's attributes, and exports.

class Interp<string mnemonic, list<Operand> sources>
    : Instruction<mnemonic, "Interp", [Vgpr<"dst", f32>],
                  !listconcat(sources, [Immediate<"attribute">, Immediate<"channel">])> {
  let Inputs = [M0];
  let Unless = [Gfx11Plus, Cdna2Plus];
  let Reads = [MODE, EXEC];
}

def V_INTERP_P1_F32 : Interp<"v_interp_p1_f32", [Vgpr<"src0", f32>]> { let Unless = [SixteenLdsBanks, Gfx11Plus, Cdna2Plus]; }
def V_INTERP_P1_F32_16bank : Interp<"v_interp_p1_f32", [Vgpr<"src0", f32>]> {
  let Requires = [SixteenLdsBanks];
  let EarlyClobber = 1;
}
def V_INTERP_P2_F32 : Interp<"v_interp_p2_f32", [Vgpr<"old", f32>, Vgpr<"src0", f32>]> { let Tied = "old"; }
def V_INTERP_MOV_F32 : Interp<"v_interp_mov_f32", [Number]> { let Notation = "Parameter"; }

// The same for halves. The first step gives an f32, and both need the wave to round halves towards zero.
class HalfInterp<string mnemonic, ValueType result, list<Operand> addend, list<MirSlot> scale>
    : Interp<mnemonic, !listconcat([Vgpr<"src0", f32>], addend)> {
  let Results = [Vgpr<"dst", result>];
  let Sources = !listconcat([Vgpr<"src0", f32>], addend, !foreach(name, ["attribute", "channel", "high"], Immediate<name>));
  let Requires = [Gfx8Plus];
  let Notation = "HalfAttribute";
  let MirSlots = !listconcat([MirZero, MirSources[0], MirField<"Attribute">, MirField<"Channel">],
                             !if(!size(addend), [MirZero, MirSources[2]], []), [MirField<"High">, MirZero], scale);
}
def V_INTERP_P1LL_F16 : HalfInterp<"v_interp_p1ll_f16", f32, [], [MirZero]> {
  let Unless = [SixteenLdsBanks, Gfx11Plus, Cdna2Plus];
}
/// $src2 has the attribute's two halves at the first vertex.
def V_INTERP_P1LV_F16 : HalfInterp<"v_interp_p1lv_f16", f32, [Vgpr<"src2", f32>], [MirZero]>;
def V_INTERP_P2_F16 : HalfInterp<"v_interp_p2_f16", f16, [Vgpr<"src2", f32>], []> {
  let Spellings = [Spelling<Gfx9, "v_interp_p2_legacy_f16">];
}

// From gfx11 an attribute is loaded into the first three lanes of each quad, whether they are on or not.

class ParameterLoad<string name, Feature generation, list<Operand> sources>
    : Instruction<!tolower(name), "Parameter", [Vgpr<"dst", f32>],
                  !listconcat(sources, [Immediate<"wait_vectors">], !if(!eq(generation, Gfx11), [], [Immediate<"wait_sources">]))> {
  let Requires = [generation];
  let Inputs = [M0];
  let Reads = [EXEC];
  let Convergent = 1;
}
foreach row = [["LDS", Gfx11], ["DS", Gfx12Plus]] in
  def ""#row[0]#_PARAM_LOAD : ParameterLoad<row[0]#"_PARAM_LOAD", row[1], [Immediate<"attribute">, Immediate<"channel">]>;

/// A slope from another lane of $src0, times $src1, plus $src2. The first step reads that from the quad's first lane.
class QuadInterp<string step, bit has_halves, ValueType result = f32>
    : Instruction<"v_interp_"#step#!if(has_halves, "_f16_f32", "_f32"), "Interp", [Vgpr<"dst", result>],
                  !listconcat(!foreach(n, [0, 1, 2], Vgpr<"src"#n, f32>), !if(has_halves, [Controls], []),
                              [Immediate<"wait_exports">])> {
  let Requires = [Gfx11Plus];
  let Reads = [MODE, EXEC, M0];
  let Convergent = 1;
  let Notation = !if(has_halves, "FourSelections", "Number");
  let MirNames = !if(has_halves, [MirName<Gfx11Plus, "V_INTERP_"#!toupper(step)#"_F16_F32_inreg_fake16">], []);
  list<MirSlot> Selections = !foreach(n, [0, 1, 2], !if(has_halves, MirSelection<n, 3>, MirZero));
  let MirSlots = !listconcat([Selections[0], MirSources[0], Selections[1], MirSources[1], Selections[2], MirSources[2], MirZero],
                             !if(has_halves, [MirZero], []), [MirField<"WaitExports">]);
}
foreach step = ["p10", "p2"] in {
  def V_INTERP_#!toupper(step)#_F32_inreg : QuadInterp<step, 0>;
  foreach rounding = ["", "_rtz"] in
    def V_INTERP_#!toupper(step#rounding)#_F16_F32_inreg : QuadInterp<step#rounding, 1, !if(!eq(step, "p2"), f16, f32)>;
}

foreach suffix = ["", "_DONE"] in
  def EXP#suffix : Instruction<"exp", "Export", [],
                               [Immediate<"export_target">, Vgpr<"src0">, Vgpr<"src1">, Vgpr<"src2">, Vgpr<"src3">,
                                Immediate<"valid_mask">, Immediate<"compressed">, Immediate<"enable">]> {
    let Unless = [Cdna2Plus];
    let Reads = [EXEC];
    let SideEffects = 1;
  }
