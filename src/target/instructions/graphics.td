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

foreach suffix = ["", "_DONE"] in
  def EXP#suffix : Instruction<"exp", "Export", [],
                               [Immediate<"export_target">, Vgpr<"src0">, Vgpr<"src1">, Vgpr<"src2">, Vgpr<"src3">,
                                Immediate<"valid_mask">, Immediate<"compressed">, Immediate<"enable">]> {
    let Unless = [Cdna2Plus];
    let Reads = [EXEC];
    let SideEffects = 1;
  }
