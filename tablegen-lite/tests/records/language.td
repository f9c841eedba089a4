def op; def ins;
class Width<int bits> { int Bits = bits; }
def w16 : Width<16>;
def w32 : Width<0x20>;
class Marked { bit Mark = true; }
class Item<string text, Width width = w32, int bits = width.Bits> {
  string Text = text # "_" # bits;
  int Size = 4;
  int Twice = !mul(Size, 2); // Sees a later `let Size`.
  list<Item> Before = [];
  Item Twin = ?;
}
/// Two lines
/// of text.
def Early : Item<!tolower(NAME)>, Marked { let Before = [Late]; let Size = Late.Twice; }
let Size = 5, Twin = Early in {
  def Late : Item<"late", w16>;
  def : Item<"no name"> { let Size = 6; }
}
multiclass Pair<string text> {
  def _short : Item<text, w16> { let Twin = !cast<Item>(NAME # _long); }
  def NAME#_long : Item<text>;
}
multiclass Both<int n> : Pair<"base"> {
  if !lt(n, 2) then defm _few : Pair<"few">; else { def _many; }
}
let Size = 1 in defm A : Both<1>, Marked;
defm B : Both<2>;
defvar numbers = [0...1, 7];
foreach n = numbers in { defvar next = !add(n, 1); def N#n : Width<!shl(1, next)>; }
/* DAGs */
def Values {
  dag Tree = (op w16:$x, $y, (!if(!eq(w16, w32), op, ins) -1, 1.5e-3):$z, [1, 2]);
  dag Joined = !con((ins $a), (ins 0xffffffffffffffff:$b));
  list<int> Mapped = !listconcat(!foreach(n, numbers, !sub(n, 1)), [!size(numbers), numbers[2]]);
  int Inline = Width<!or(8, !and(3, 1))>.Bits;
  bit Kind = !not(!isa<Item>(w16));
}
