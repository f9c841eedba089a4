def There : Rewrite<(i32 (sub $x, $y)), (xor (add (xor $x, -1), $y), -1)>;
def AndBack : Rewrite<(i32 (xor (add (xor $x, -1), $y), -1)), (sub $x, $y)>;
