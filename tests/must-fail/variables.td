def Misspelled : Rewrite<(add $value, 0), $valeu>;
def Unbound : Rewrite<(sub $x, $y), (add $x, $z)>;
def NotConstant : Rewrite<(mul $x, $y), $x> { let When = [(eq $y, 1)]; }
def Root : Rewrite<(i32 (or $x, 0):$whole), $whole>;
