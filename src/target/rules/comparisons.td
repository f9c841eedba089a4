// Conditions that rules share, and the comparisons with their relatives.

/// The bits of `$x` that may be set.
def most : Fragment<(ins $x), [(xor (known_zero $x), -1)]>;
def has_none_of : Fragment<(ins $x, $mask), [(eq (and (most $x), $mask), 0)]>;
def at_most : Fragment<(ins $x, $limit), [(ule (most $x), $limit)]>;
def fits_signed : Fragment<(ins $x, $bits), [(ugt (sign_bits $x), (sub (i32 (width $x)), $bits))]>;
def is_power_of_two : Fragment<(ins $c), [(eq (ctpop $c), 1)]>;
/// Ones from bit 0 up to some bit below the top, and zeros above.
def is_low_mask : Fragment<(ins $c), [(and (is_power_of_two (add $c, 1)), (ne $c, 0))]>;

class Relation<string name, Operation holds, Operation opposite, string scalar, string vector> {
  string Name = name;
  Operation Holds = holds;
  Operation Opposite = opposite;
  /// The names that the two units' instructions have for it.
  string Scalar = scalar;
  string Vector = vector;
}
class Ordinal<string name, Operation holds, Operation opposite, string instruction>
    : Relation<name, holds, opposite, instruction, instruction>;

defvar Equalities = [Ordinal<"Eq", eq, ne, "EQ_U">, Relation<"Ne", ne, eq, "LG_U", "NE_U">];
defvar UnsignedOrders = [Ordinal<"Ult", ult, uge, "LT_U">, Ordinal<"Ule", ule, ugt, "LE_U">,
                         Ordinal<"Ugt", ugt, ule, "GT_U">, Ordinal<"Uge", uge, ult, "GE_U">];
defvar SignedOrders = [Ordinal<"Slt", slt, sge, "LT_I">, Ordinal<"Sle", sle, sgt, "LE_I">,
                       Ordinal<"Sgt", sgt, sle, "GT_I">, Ordinal<"Sge", sge, slt, "GE_I">];
defvar IntegerRelations = !listconcat(Equalities, UnsignedOrders, SignedOrders);
defvar FloatRelations = [
  Ordinal<"Foeq", foeq, fune, "EQ_F">, Ordinal<"Fune", fune, foeq, "NEQ_F">,
  Ordinal<"Fone", fone, fueq, "LG_F">, Ordinal<"Fueq", fueq, fone, "NLG_F">,
  Ordinal<"Ford", ford, funo, "O_F">, Ordinal<"Funo", funo, ford, "U_F">,
  Ordinal<"Folt", folt, fuge, "LT_F">, Ordinal<"Fuge", fuge, folt, "NLT_F">,
  Ordinal<"Fogt", fogt, fule, "GT_F">, Ordinal<"Fule", fule, fogt, "NGT_F">,
  Ordinal<"Fole", fole, fugt, "LE_F">, Ordinal<"Fugt", fugt, fole, "NLE_F">,
  Ordinal<"Foge", foge, fult, "GE_F">, Ordinal<"Fult", fult, foge, "NGE_F">];
