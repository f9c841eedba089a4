// The conversions of small floats that have a scale, which is the last source. $controls is `op_sel`.

/// The registers that so many elements take.
class Holding<string element, int count> {
  bit IsSingle = !eq(element, "F32");
  bit IsHalf = !or(!eq(element, "F16"), !eq(element, "BF16"));
  ValueType Type = !if(!lt(count, 16), !if(IsSingle, !if(!eq(count, 2), i64, f32), i32),
                       !if(IsSingle, !if(!eq(count, 32), v32i32, v16i32), !if(IsHalf, v16i32, v6i32)));
  Accepts Accepts = !if(!or(IsHalf, !lt(!if(IsSingle, 1, 2), count)), InVgpr, VectorSource);
}

class ScaledConversion<Conversion conversion>
    : Instruction<"v_cvt_scalef32_"#conversion.Suffix, "Vop3", [Vgpr<"dst", Holding<conversion.To, conversion.Count>.Type>]> {
  Conversion Converts = conversion;
  Holding Source = Holding<conversion.From, !if(conversion.HasTwoSources, !if(!eq(conversion.Count, 2), 1, 16), conversion.Count)>;
  bit HasThree = !or(conversion.HasTwoSources, conversion.IsStochastic);
  bit HasControls = !lt(conversion.Count, 32);
  /// The result is a byte, which takes two bits of `op_sel` to pick.
  bit GivesByte = !and(conversion.Narrows, !or(!eq(conversion.Count, 1), !eq(conversion.To, "FP4")));
  bit HasFourBits = !or(HasThree, GivesByte);
  list<MirSlot> Selections = !foreach(n, [0, 1, 2], MirSelection<n, !if(HasFourBits, 3, 2)>);
  let Sources = !listconcat(
      [Operand<"src0", Source.Type, Source.Accepts>],
      !if(conversion.HasTwoSources, [Operand<"src1", Source.Type, Source.Accepts>], []),
      !if(conversion.IsStochastic, [VectorOperand<"src1", i32>], []), [VectorOperand<!if(HasThree, "src2", "src1"), f32>],
      !if(conversion.KeepsRest, [Vgpr<"old">], []), !if(HasControls, [Controls], []));
  let MirSlots = !if(HasControls,
      !listconcat([Selections[0], MirSources[0], Selections[1], MirSources[1]], !if(HasFourBits, [Selections[2]], []),
                  !if(HasThree, [MirSources[2]], []), !if(conversion.KeepsRest, [MirOld], []), [MirZero]),
      !if(HasThree, MirSources, [MirSources[0], MirSources[1]]));
  let Notation = !if(HasControls, !if(HasFourBits, "FourSelections", "ThreeSelections"), "Number");
  let Tied = !if(conversion.KeepsRest, "old", "");
  let EarlyClobber = !if(HasControls, !and(conversion.IsStochastic, !eq(conversion.To, "FP4")), !not(conversion.HasTwoSources));
  let Requires = [Cdna4];
  let Reads = [MODE, EXEC];
  let Roles = ["WRITES_PART"];
  bit Long = 1;
}

foreach conversion = AllConversions in
  def V_CVT_SCALEF32_#!toupper(conversion.Suffix) : ScaledConversion<conversion>;
