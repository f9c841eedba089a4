// Conversions between small floats and wider ones, with a scale that is a power of two.

/// The fields are those of `Conversion` in target/conversion.rs. `Prefix` tells the count in the names.
class Conversion<string prefix, string from, string to, int count, bit is_stochastic = 0> {
  string From = from;
  string To = to;
  int Count = count;
  bit IsStochastic = is_stochastic;
  bit Narrows = !or(!eq(from, "F32"), !or(!eq(from, "F16"), !eq(from, "BF16")));
  /// Every other value comes from a second source.
  bit HasTwoSources = !and(!eq(from, "F32"), !not(is_stochastic));
  /// The result replaces a part of a word.
  bit KeepsRest = !if(Narrows, !lt(count, 32), !and(!eq(to, "F16"), !eq(count, 1)));
  bit PicksSource = !and(!not(Narrows), !lt(count, 32));
  string Suffix = !if(is_stochastic, "sr_", "")#!if(!eq(prefix, ""), "", prefix#"_")#!tolower(to#"_"#from);
  string Intrinsic = "llvm.amdgcn.cvt.scalef32."#!if(is_stochastic, "sr.", "")#!if(!eq(prefix, ""), "", prefix#".")
                     #!tolower(to#"."#from);
}

class WithWide<string wide> {
  list<Conversion> All = !listconcat(
      [Conversion<"pk", "FP4", wide, 2>, Conversion<"pk", wide, "FP4", 2>, Conversion<"pk", wide, "FP4", 2, 1>],
      !foreach(small, ["FP8", "BF8"], Conversion<"pk", small, wide, 2>),
      !foreach(small, ["FP8", "BF8"], Conversion<"pk", wide, small, 2>),
      !foreach(small, ["FP8", "BF8"], Conversion<"", wide, small, 1, 1>),
      !foreach(small, !if(!eq(wide, "BF16"), [], ["FP8", "BF8"]), Conversion<"", small, wide, 1>),
      !foreach(small, ["FP6", "BF6"], Conversion<"pk32", small, wide, 32>),
      !foreach(small, ["FP6", "BF6"], Conversion<!if(!eq(wide, "F32"), "2xpk16", "pk32"), wide, small, 32>),
      !foreach(small, ["FP6", "BF6"], Conversion<"pk32", wide, small, 32, 1>));
}
defvar AllConversions = !listconcat(WithWide<"F32">.All, WithWide<"F16">.All, WithWide<"BF16">.All);

// All operands are dwords: what the result keeps, the values, the second values or the random bits, the scale, the
// part of the source, and the part of the result. A conversion has those that it needs.
foreach conversion = AllConversions in
  def "convert_"#conversion.Suffix
      : Operation<T, !listconcat(!if(conversion.KeepsRest, [i32], []), [U], !if(conversion.HasTwoSources, [U], []),
                                 !if(conversion.IsStochastic, [i32], []), [i32], !if(conversion.PicksSource, [i32], []),
                                 !if(conversion.KeepsRest, [i32], []))> {
    let Intrinsics = [conversion.Intrinsic];
  }
