def First : Rewrite<(sub (xor $x, $y), $z), $x>;
def Second : Rewrite<(sub $z, (or $x, $y)), $x>;
