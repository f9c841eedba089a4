// Each name here is also a built-in one.
class Combine<dag from> : Rewrite<from, $x>;
def low_ones : Fragment<(ins $x, $y), [(xor $x, $y)]>;
def AddZero : Combine<(add (sub $x, $y), (low_ones $y, 0))>;
