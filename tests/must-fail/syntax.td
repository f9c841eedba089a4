def MissingSemicolon : Rewrite<(add $x, 0), $x>
def MissingBracket : Rewrite<(sub $x, 0, $x>;
def MissingComma : Rewrite<(or $x 0), $x>;
def MissingLet : Rewrite<(xor $x, 0), $x> { When = []; }
