// Integer operations. Where LLVM IR gives poison, so do they.

def add : Commuting<I, [I, I]>;
def sub : Pure<I, [I, I]>;
def mul : Commuting<I, [I, I]>;
/// The high half of the product.
def mulhu : Commuting<I, [I, I]>;
def mulhs : Commuting<I, [I, I]>;
foreach name = ["udiv", "sdiv", "urem", "srem"] in
  def ""#name : Pure<I, [I, I]>;
foreach name = ["and", "or", "xor"] in
  def ""#name : Commuting<I, [I, I]>;
foreach name = ["umin", "umax", "smin", "smax"] in
  def ""#name : Commuting<I, [I, I], ["llvm."#name]>;
/// The whole product of two words.
def mul_wide_u : Commuting<i64, [i32, i32]> { let Meaning = (mul (zext $src0), (zext $src1)); }
def mul_wide_s : Commuting<i64, [i32, i32]> { let Meaning = (mul (sext $src0), (sext $src1)); }
/// The low bits of two to the power of the second operand, over the first. Rules use it on constants.
def scaled_reciprocal : Pure<i64, [i64, i32]> { let Meaning = (trunc (i128 (udiv (shl 1, $src1), (zext $src0)))); }
def abs : Pure<I, [I]>;

// A scalar is shifted by an i32. Each lane of a vector is shifted by a lane of its own type.
foreach name = ["shl", "lshr", "ashr"] in
  def ""#name : Pure<I, [I, i32]>;
/// High part, low part, and an amount that is taken modulo the width.
def fshl : Pure<I, [I, I, I], ["llvm.fshl"]>;
def fshr : Pure<I, [I, I, I], ["llvm.fshr"]>;
// Shifts of both halves of a word, each by the low four bits of its own amount.
foreach name = ["shl", "lshr", "ashr"] in
  def name#"_halves" : Operation<v2i16, [v2i16, v2i16]> {
    defvar shift = !cast<Operation>(name);
    let Meaning = (bitcast (halves (shift (low_half (bitcast $src0)), (and (bitcast $src1), 15)),
                                   (shift (high_half (bitcast $src0)), (and (lshr (bitcast $src1), 16), 15))));
  }

def uaddsat : Commuting<I, [I, I], ["llvm.uadd.sat"]>;
def saddsat : Commuting<I, [I, I], ["llvm.sadd.sat"]>;
def usubsat : Pure<I, [I, I], ["llvm.usub.sat"]>;
def ssubsat : Pure<I, [I, I], ["llvm.ssub.sat"]>;

// One word of a long sum or difference, and the carry or borrow out of it. The third operand is the one into it.
def addc : Commuting<i32, [i32, i32, i1]> { let Meaning = (add (add $src0, $src1), (zext $src2)); }
def carry : Commuting<i1, [i32, i32, i1]> {
  let Meaning = (select $src2, (ule (xor $src0, -1), $src1), (ult (xor $src0, -1), $src1));
}
def subb : Pure<i32, [i32, i32, i1]> { let Meaning = (sub (sub $src0, $src1), (zext $src2)); }
def borrow : Pure<i1, [i32, i32, i1]> { let Meaning = (select $src2, (ule $src0, $src1), (ult $src0, $src1)); }

def ctpop : Pure<I, [I], ["llvm.ctpop"]>;
/// The width, for zero.
def ctlz : Pure<I, [I]>;
def cttz : Pure<I, [I]>;
/// Poison, for zero.
def ctlz_nonzero : Pure<I, [I]>;
def cttz_nonzero : Pure<I, [I]>;
def bswap : Pure<I, [I], ["llvm.bswap"]>;
def bitreverse : Pure<I, [I], ["llvm.bitreverse"]>;

def trunc : Pure<I, [J]> { let Free = 1; let ResultWidth = "narrower"; }
def zext : Pure<I, [J]> { let ResultWidth = "wider"; }
def sext : Pure<I, [J]> { let ResultWidth = "wider"; }
/// The new bits are unspecified.
def anyext : Pure<I, [J]> { let Free = 1; let ResultWidth = "wider"; }

def eq : Commuting<i1, [I, I]>;
def ne : Commuting<i1, [I, I]>;
foreach name = ["ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"] in
  def ""#name : Pure<i1, [I, I]>;

// Operations of the hardware.

/// Value, offset and width, the last two modulo 32.
def ubfe : Pure<i32, [i32, i32, i32], ["llvm.amdgcn.ubfe"]> {
  let Meaning = (and (lshr $src0, (and $src1, 31)), (low_ones (and $src2, 31)));
}
def sbfe : Pure<i32, [i32, i32, i32], ["llvm.amdgcn.sbfe"]> {
  let Meaning = (select (eq (and $src2, 31), 0), 0, (sign_extend_low (ashr $src0, (and $src1, 31)), (and $src2, 31)));
}
/// The second operand where the first has ones, and the third elsewhere.
def bfi : Pure<i32, [i32, i32, i32]> { let Meaning = (or (and $src0, $src1), (and (xor $src0, -1), $src2)); }
def perm : Pure<i32, [i32, i32, i32], ["llvm.amdgcn.perm"]> {
  let Meaning = (or (or (perm_byte (pair $src1, $src0), $src2, 0), (perm_byte (pair $src1, $src0), $src2, 8)),
                    (or (perm_byte (pair $src1, $src0), $src2, 16), (perm_byte (pair $src1, $src0), $src2, 24)));
}
def alignbyte : Pure<i32, [i32, i32, i32], ["llvm.amdgcn.alignbyte"]> {
  let Meaning = (fshr $src0, $src1, (shl $src2, 3));
}
def mul_u24 : Commuting<i32, [i32, i32]> { let Meaning = (mul (unsigned24 $src0), (unsigned24 $src1)); }
def mul_i24 : Commuting<i32, [i32, i32]> { let Meaning = (mul (signed24 $src0), (signed24 $src1)); }
def mulhi_u24 : Commuting<i32, [i32, i32], ["llvm.amdgcn.mulhi.u24"]> {
  let Meaning = (mulhu (unsigned24 $src0), (unsigned24 $src1));
}
def mulhi_i24 : Commuting<i32, [i32, i32], ["llvm.amdgcn.mulhi.i24"]> {
  let Meaning = (mulhs (signed24 $src0), (signed24 $src1));
}
/// Leading zeros, trailing zeros and leading copies of the sign; -1 if no bit ends the run.
def ffbh : Pure<i32, [I]>;
def ffbl : Pure<i32, [I]>;
def ffbh_signed : Pure<i32, [I], ["llvm.amdgcn.sffbh"]>;
def lerp : Pure<i32, [i32, i32, i32], ["llvm.amdgcn.lerp"]> {
  let Meaning = (add (add (and $src0, $src1), (and (lshr (xor $src0, $src1), 1), 0x7f7f7f7f)),
                     (and (and (xor $src0, $src1), $src2), 0x01010101));
}
def sad_u8 : Pure<i32, [i32, i32, i32], ["llvm.amdgcn.sad.u8"]>;
def sad_hi_u8 : Pure<i32, [i32, i32, i32], ["llvm.amdgcn.sad.hi.u8"]> {
  let Meaning = (add (shl (sad_u8 $src0, $src1, 0), 16), $src2);
}
def sad_u16 : Pure<i32, [i32, i32, i32], ["llvm.amdgcn.sad.u16"]>;
def msad_u8 : Pure<i32, [i32, i32, i32], ["llvm.amdgcn.msad.u8"]>;
def cvt_pk_i16 : Operation<v2i16, [i32, i32]> {
  let Intrinsics = ["llvm.amdgcn.cvt.pk.i16"];
  let Meaning = (bitcast (pack (clamp_between $src0, -32768, 32767), (clamp_between $src1, -32768, 32767)));
}
def cvt_pk_u16 : Operation<v2i16, [i32, i32]> {
  let Intrinsics = ["llvm.amdgcn.cvt.pk.u16"];
  let Meaning = (bitcast (pack (umin $src0, 65535), (umin $src1, 65535)));
}
// Dot products: two factors, an addend, and whether the sum saturates.
foreach name = ["sdot2", "udot2"] in
  def ""#name : Operation<i32, [v2i16, v2i16, i32, i1]> { let Intrinsics = ["llvm.amdgcn."#name]; }
foreach name = ["sdot4", "udot4", "sdot8", "udot8"] in
  def ""#name : Operation<i32, [i32, i32, i32, i1]> { let Intrinsics = ["llvm.amdgcn."#name]; }
// Two factors, an addend, and three bits: whether each factor's parts are signed, and whether the sum saturates.
foreach row = [["4", "sudot4"], ["8", "sudot8"]] in
  def "mixed_dot"#row[0] : Operation<i32, [i32, i32, i32, i32]> { let Intrinsics = ["llvm.amdgcn."#row[1]]; }
