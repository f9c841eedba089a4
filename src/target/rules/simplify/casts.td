// Conversions that cancel.

def BitcastTwice : Rewrite<(bitcast (bitcast $x)), (bitcast $x)>;
def BitcastUndefined : Rewrite<(bitcast (undef)), (undef)>;
def TruncUndefined : Rewrite<(trunc (undef)), (undef)>;
def AnyextUndefined : Rewrite<(anyext (undef)), (undef)>;
foreach extension = [zext, sext, anyext] in
  def TruncOf_#extension : Rewrite<(trunc (extension $x)), $x>;
def AnyextOfTrunc : Rewrite<(anyext (trunc $x)), $x>;
def SextOfPositive : Combine<(sext $x), (zext $x)> { let When = [(sge (most $x), 0)]; }

def LowOfPair : Rewrite<(lo (pair $x, $y)), $x>;
def HighOfPair : Rewrite<(hi (pair $x, $y)), $y>;
def PairOfOwnHalves : Rewrite<(pair (lo $x), (hi $x)), $x>;
def PairOfUndefined : Rewrite<(pair (undef), (undef)), (undef)>;
def LowOfUndefined : Rewrite<(lo (undef)), (undef)>;
def HighOfUndefined : Rewrite<(hi (undef)), (undef)>;

def AssumeUnsignedKnown : Rewrite<(assume_unsigned $x, imm:$bits), $x> {
  let When = [(ult $bits, (width $x)), (eq (lshr (most $x), $bits), 0)];
}
