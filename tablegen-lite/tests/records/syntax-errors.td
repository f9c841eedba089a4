class Item<int n> { int N = n; }
def A : Item<1>
def B : Item<(A 1, 2>;
deff C : Item<1>;
def D : Item<!ad(1, 2)> { let N = 1; }
def E : Item<1> { N = 2; }
let N = 3 in {
  def F : Item<99999999999999999999>;
  def G : Item<@>;
}
def UsesBroken { Item Other = B; string Text = "open; }
