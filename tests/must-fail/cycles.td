include "included/back.td"
class Even : Odd;
class Odd : Even;
def endless : Fragment<(ins $x), [(add (endless $x), 1)]>;
def Endless : Rewrite<(endless $x), $x>;
def Hen : Rewrite<(or $x, 0), $x> { let Before = [Egg]; }
def Egg : Rewrite<(xor $x, 0), $x> { let Before = [Hen]; }
