// bfloat and the 8-bit floats, which are held as integers. fp8 has four bits of exponent, and bf8 five.

def bfloat_at : Fragment<(ins $x, $at), [(f32 (bitcast (shl (lshr (i32 (bitcast $x)), $at), 16)))]>;
def nearest_bfloat : Fragment<(ins $x), [
  (high_half (select (funo $x, $x), 0x7fc00000,
                     (add (add (i32 (bitcast $x)), 0x7fff), (and (lshr (i32 (bitcast $x)), 16), 1))))]>;

def fdot2_f32_bf16 : Operation<f32, [v2i16, v2i16, f32, i1]> {
  let Intrinsics = ["llvm.amdgcn.fdot2.f32.bf16"];
  let Meaning = (saturate_if $src3, (fma (bfloat_at $src0, 0), (bfloat_at $src1, 0),
                                         (fma (bfloat_at $src0, 16), (bfloat_at $src1, 16), $src2)));
}
def fdot2_bf16 : Operation<i16, [v2i16, v2i16, i16]> {
  let Intrinsics = ["llvm.amdgcn.fdot2.bf16.bf16"];
  let Meaning = (nearest_bfloat (fdot2_f32_bf16 $src0, $src1, (bitcast (shl (i32 (zext $src2)), 16)), 0));
}
def fdot2_f16 : Operation<f16, [v2f16, v2f16, f16]> {
  let Intrinsics = ["llvm.amdgcn.fdot2.f16.f16"];
  let Meaning = (fptrunc (fdot2 $src0, $src1, (fpext $src2), 0));
}

/// A word with the field of `$width` bits at `$at` replaced.
def with_field : Fragment<(ins $word, $field, $at, $width), [
  (or (and $word, (xor (shl (i32 (low_ones $width)), $at), -1)), (shl $field, $at))]>;

// With `UnsignedZeroFloats` the same intrinsics mean the operations that end in `_fnuz`.
foreach row = [["fp8", 12, 0xfff00000, ""], ["bf8", 11, 0xffe00000, ""], ["fp8", 12, 0xfff00000, "_fnuz"],
               ["bf8", 11, 0xffe00000, "_fnuz"]] in {
  defvar kind = row[0]#row[3];
  /// The value of the low byte, and the byte of the nearest value. Past the greatest, fp8 has a NaN and bf8 infinity.
  def "from_"#kind : Operation<f32, [i32]>;
  def "to_"#kind : Operation<i32, [f32]>;
  defvar from = !cast<Operation>("from_"#kind);
  defvar to = !cast<Operation>("to_"#kind);

  /// The second operand picks the byte.
  def "cvt_f32_"#kind : Operation<f32, [i32, i32]> {
    let Intrinsics = ["llvm.amdgcn.cvt.f32."#row[0]];
    let Meaning = (from (lshr $src0, (shl (and $src1, 3), 3)));
  }
  /// Two floats from the low half, or from the high one.
  def "cvt_pk_f32_"#kind : Operation<i64, [i32, i1]> {
    let Intrinsics = ["llvm.amdgcn.cvt.pk.f32."#row[0]];
    let Meaning = (pair (bitcast (from (lshr $src0, (select $src1, 16, 0)))), (bitcast (from (lshr $src0, (select $src1, 24, 8)))));
  }
  /// Two floats into the low half of a word, or into the high one.
  def "cvt_pk_"#kind : Operation<i32, [f32, f32, i32, i1]> {
    let Intrinsics = ["llvm.amdgcn.cvt.pk."#row[0]#".f32"];
    let Meaning = (with_field $src2, (or (to $src0), (shl (to $src1), 8)), (i32 (select $src3, 16, 0)), 16);
  }
  /// A float, random bits to round it with, a word, and the byte of it to replace.
  def "cvt_sr_"#kind : Operation<i32, [f32, i32, i32, i32]> {
    let Intrinsics = ["llvm.amdgcn.cvt.sr."#row[0]#".f32"];
    let Meaning = (with_field $src2,
        (to (select (funo $src0, $src0), $src0, (bitcast (and (add (i32 (bitcast $src0)), (lshr $src1, row[1])), row[2])))),
        (shl (and $src3, 3), 3), 8);
  }
}

foreach first = ["fp8", "bf8"] in
  foreach second = ["fp8", "bf8"] in {
    defvar left = !foreach(n, [0, 1, 2, 3], (!cast<Operation>("cvt_f32_"#first) $src0, n));
    defvar right = !foreach(n, [0, 1, 2, 3], (!cast<Operation>("cvt_f32_"#second) $src1, n));
    def "dot4_"#first#"_"#second : Operation<f32, [i32, i32, f32]> {
      let Intrinsics = ["llvm.amdgcn.dot4.f32."#first#"."#second];
      let Meaning = (fma left[3], right[3], (fma left[2], right[2], (fma left[1], right[1], (fma left[0], right[0], $src2))));
    }
  }
