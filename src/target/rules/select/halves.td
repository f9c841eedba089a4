// Sixteen-bit values: packed pairs, and the instructions that spare a word its mask or its extension.

def PackScalar : Pat<(uniform (pack $x, $y)), (S_PACK_LL_B32_B16 $x, $y)>;
def PackHighScalar : Pat<(uniform (pack $x, (lshr $y, 16))), (S_PACK_LH_B32_B16 $x, $y)>;
def PackHighsScalar : Pat<(uniform (pack (lshr $x, 16), (lshr $y, 16))), (S_PACK_HH_B32_B16 $x, $y)>;
def PackClean : Pat<(divergent (pack $x, $y)), (V_LSHL_OR_B32 $y, 16, $x)> { let When = [(at_most $x, 0xffff)]; }
def PackVector : Pat<(pack $x, $y), (V_PERM_B32 $y, $x, 0x05040100)>;
def PackHigh : Pat<(divergent (pack $x, (lshr $y, 16))), (V_BFI_B32 0xffff, $x, $y)>;
def PackHighs : Pat<(divergent (pack (lshr $x, 16), (lshr $y, 16))), (V_PERM_B32 $y, $x, 0x07060302)>;
def PackMiddle : Pat<(divergent (pack (lshr $x, 16), $y)), (V_ALIGNBIT_B32 $y, $x, 16)>;
def PackHalves : Pat<(divergent (pack (anyext (i16 (bitcast (canonical f16:$x)))), (anyext (i16 (bitcast (canonical f16:$y)))))),
                     (V_PACK_B32_F16 $x, $y)>;
def : Order<[PackHighs, PackHigh, PackMiddle, PackClean]>;

foreach row = [[add, V_PK_ADD_U16], [sub, V_PK_SUB_U16], [mul, V_PK_MUL_LO_U16], [umin, V_PK_MIN_U16],
               [umax, V_PK_MAX_U16], [smin, V_PK_MIN_I16], [smax, V_PK_MAX_I16]] in
  def Packed_#row[0] : Direct2<row[0], v2i16, row[1]>;
foreach row = [[uaddsat, V_PK_ADD_U16], [usubsat, V_PK_SUB_U16], [saddsat, V_PK_ADD_I16], [ssubsat, V_PK_SUB_I16]] in {
  defvar operation = row[0];
  defvar instruction = row[1];
  def Packed_#operation : Pat<(v2i16 (operation $x, $y)), (clamp (instruction $x, $y))>;
}
def PackedShiftLeft : Pat<(shl_halves $x, $n), (V_PK_LSHLREV_B16 $n, $x)>;
def PackedShiftRight : Pat<(lshr_halves $x, $n), (V_PK_LSHRREV_B16 $n, $x)>;
def PackedShiftSigned : Pat<(ashr_halves $x, $n), (V_PK_ASHRREV_I16 $n, $x)>;
def PackedMad : Pat<(v2i16 (add (one_use (mul $x, $y)), $z)), (V_PK_MAD_U16 $x, $y, $z)>;

foreach row = [[fadd, V_PK_ADD_F16], [fmul, V_PK_MUL_F16], [native_min, V_PK_MIN_F16], [native_max, V_PK_MAX_F16],
               [minimum, V_PK_MINIMUM_F16], [maximum, V_PK_MAXIMUM_F16]] in
  def Packed_#row[0] : Direct2<row[0], v2f16, row[1]>;
def PackedFma : Direct3<fma, v2f16, V_PK_FMA_F16>;
def PackedFuse : Pat<(v2f16 (contract (fadd (one_use (contract (fmul $x, $y))), $z))), (V_PK_FMA_F16 $x, $y, $z)>;
def PackedCanonicalize : Pat<(v2f16 (canonicalize $x)), (V_PK_MAX_F16 $x, $x)>;

// A comparison of two extended halves reads the halves themselves.
def unsigned_half : Fragment<(ins $x), [(and i32:$x, 0xffff)]>;
def signed_half : Fragment<(ins $x), [(sbfe $x, 0, 16)]>;
multiclass CompareHalves<list<Relation> relations, Fragment extended, dag fits> {
  foreach relation = relations in {
    defvar holds = relation.Holds;
    defvar compare = !cast<Instruction>("V_CMP_"#relation.Vector#"16");
    def relation.Name : Pat<(divergent (holds (extended $x), (extended $y))), (compare $x, $y)>;
    def relation.Name#Small : Pat<(divergent (holds (extended $x), $y)), (compare $x, $y)> { let When = [fits]; }
  }
}
defm UnsignedHalves : CompareHalves<!listconcat(Equalities, UnsignedOrders), unsigned_half, (at_most $y, 0xffff)>;
defm SignedHalves : CompareHalves<SignedOrders, signed_half, (fits_signed $y, 16)>;
