// The 8-bit floats: fp8 has four bits of exponent, and bf8 five. $controls picks a byte or a half of a word.

class SmallFloat<string mnemonic, string format, ValueType type, list<Operand> sources, dag meaning, string notation>
    : VectorAlu<mnemonic, format, type, [i32], meaning> {
  let Requires = [Gfx12Plus];
  let Sources = !listconcat(sources, [Controls]);
  let Notation = notation;
  let Reads = [MODE, EXEC];
  let Short = !eq(format, "Vop1");
  let Sdwa = 0;
  let Dpp = 0;
  let LongDpp = 0;
  let Clamp = 0;
  let OutputModifier = 0;
}

foreach kind = ["fp8", "bf8"] in {
  defvar name = !toupper(kind);
  def V_CVT_F32_#name : SmallFloat<"v_cvt_f32_"#kind, "Vop1", f32, [Vgpr<"src0">],
                                   (!cast<Operation>("cvt_f32_"#kind) $src0, $controls), "SourceByte"> {
    let MirNames = [MirName<Gfx12Plus, "V_CVT_F32_"#name#"_OP_SEL">];
    let MirSlots = [MirSources[0], MirField<"Controls">];
  }
  def V_CVT_PK_F32_#name : SmallFloat<"v_cvt_pk_f32_"#kind, "Vop1", i64, [Vgpr<"src0">],
                                      (!cast<Operation>("cvt_pk_f32_"#kind) $src0, (trunc $controls)), "FirstHalf"> {
    let MirNames = [MirName<Gfx12Plus, "V_CVT_PK_F32_"#name#"_fake16">];
    let MirSlots = [MirControl<0, 0, 4>, MirSources[0], MirZero];
  }
  let Tied = "old", SourceModifiers = 1 in {
    def V_CVT_PK_#name#_F32
        : SmallFloat<"v_cvt_pk_"#kind#"_f32", "Vop3", i32, [VectorOperand<"src0", f32>, VectorOperand<"src1", f32>, Vgpr<"old">],
                     (!cast<Operation>("cvt_pk_"#kind) $src0, $src1, $old, (trunc $controls)), "ResultHalf"> {
      let MirNames = [MirName<Gfx12Plus, "V_CVT_PK_"#name#"_F32_fake16">];
      let MirSlots = !listconcat([MirControl<0, 0, 8>, MirSources[0]], MirModified[1], [MirOld, MirZero]);
    }
    def V_CVT_SR_#name#_F32
        : SmallFloat<"v_cvt_sr_"#kind#"_f32", "Vop3", i32, [VectorOperand<"src0", f32>, VectorOperand<"src1", i32>, Vgpr<"old">],
                     (!cast<Operation>("cvt_sr_"#kind) $src0, $src1, $old, $controls), "ResultByte"> {
      let MirNames = [MirName<Gfx12Plus, "V_CVT_SR_"#name#"_F32_gfx12">];
      let MirSlots = !listconcat(MirModified[0], MirModified[1], [MirOld, MirField<"Controls">]);
    }
  }
  foreach second = ["fp8", "bf8"] in
    def V_DOT4_F32_#name#_#!toupper(second)
        : Vop3p<"v_dot4_f32_"#kind#"_"#second, f32, (!cast<Operation>("dot4_"#kind#"_"#second) $src0, $src1, $src2),
                [i32, i32, f32]> {
      let Requires = [Gfx12Plus];
      let MirSlots = [MirSources[0], MirSources[1], MirModifiers<2>, MirSources[2], MirZero, MirZero];
      let SourceModifiers = 0;
      let Clamp = 0;
    }
}

// CDNA's have the same mnemonics. The first two pick their byte or half with SDWA.
foreach row = [["fp8", "_cdna", "", Cdna4], ["bf8", "_cdna", "", Cdna4], ["fp8", "_fnuz", "_fnuz", UnsignedZeroFloats],
               ["bf8", "_fnuz", "_fnuz", UnsignedZeroFloats]] in
  let Requires = [row[3]] in {
    defvar name = !toupper(row[0]);
    defvar kind = row[0]#row[2];
    let Sdwa = 0, SourceSdwa = 1 in {
      def V_CVT_F32_#name#row[1] : Vop1<"v_cvt_f32_"#row[0], f32, (!cast<Operation>("from_"#kind) $src0), [i32]> {
        let MirNames = [MirName<Cdna, "V_CVT_F32_"#name>];
      }
      def V_CVT_PK_F32_#name#row[1]
          : Vop1<"v_cvt_pk_f32_"#row[0], v2f32, (bitcast (!cast<Operation>("cvt_pk_f32_"#kind) $src0, 0)), [i32]> {
        let MirNames = [MirName<Cdna, "V_CVT_PK_F32_"#name>];
      }
    }
    let Tied = "old", SourceModifiers = 1 in {
      def V_CVT_PK_#name#_F32#row[1]
          : SmallFloat<"v_cvt_pk_"#row[0]#"_f32", "Vop3", i32, [VectorOperand<"src0", f32>, VectorOperand<"src1", f32>, Vgpr<"old">],
                       (!cast<Operation>("cvt_pk_"#kind) $src0, $src1, $old, (trunc $controls)), "ResultHalf"> {
        let MirNames = [MirName<Cdna, "V_CVT_PK_"#name#"_F32">];
        let MirSlots = !listconcat([MirControl<0, 0, 8>, MirSources[0]], MirModified[1], [MirOld, MirZero]);
      }
      def V_CVT_SR_#name#_F32#row[1]
          : SmallFloat<"v_cvt_sr_"#row[0]#"_f32", "Vop3", i32, [VectorOperand<"src0", f32>, VectorOperand<"src1", i32>, Vgpr<"old">],
                       (!cast<Operation>("cvt_sr_"#kind) $src0, $src1, $old, $controls), "ResultQuarter"> {
        let MirNames = [MirName<Cdna, "V_CVT_SR_"#name#"_F32">];
        let MirSlots = !listconcat([MirControl<0, 1, 8>, MirSources[0]], MirModified[1], [MirControl<2, 0, 4>, MirOld, MirZero]);
      }
    }
  }
