// The conversions of small floats that have a scale. The parts of the source and of the result become bits of `op_sel`.

foreach conversion = AllConversions in {
  defvar operation = !cast<Operation>("convert_"#conversion.Suffix);
  defvar instruction = !cast<Instruction>("V_CVT_SCALEF32_"#!toupper(conversion.Suffix));
  defvar source = !if(!eq(instruction.Source.Type, f32), i32, instruction.Source.Type);
  defvar result = !if(!eq(instruction.Results[0].Type, f32), i32, instruction.Results[0].Type);
  defvar old = !if(conversion.KeepsRest, (ins $old), (ins));
  defvar others = !if(instruction.HasThree, (ins $y, $scale), (ins $scale));
  defvar from_part = (and $from, !if(!and(!eq(conversion.Count, 2), !ne(conversion.From, "FP4")), 1, 3));
  defvar to_part = !if(instruction.GivesByte, (shl (and $to, 3), 2), (shl (and $to, 1), !if(instruction.HasFourBits, 3, 2)));
  defvar controls = !if(conversion.PicksSource, !if(conversion.KeepsRest, (ins (or from_part, to_part)), (ins from_part)),
                        !if(conversion.KeepsRest, (ins to_part), (ins)));
  def Convert_#conversion.Suffix
      : Pat<(result !con((operation), !con(old, (ins source:$x), others, !if(conversion.PicksSource, (ins imm:$from), (ins)),
                                           !if(conversion.KeepsRest, (ins imm:$to), (ins))))),
            !con((instruction $x), !con(others, old, controls))>;
}
