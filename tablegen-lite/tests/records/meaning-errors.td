class Item<int n> { int Number = n; list<Item> Before = []; }
def First : Item<1> { let Numbr = 2; let Before = [Secnd, Thirt]; }
def Second : Item<"two">;
def Third : Item<1, 2>;
def Fourth : Iten<1>;
def First : Item<3>;
def Loop : Item<1> { let Number = !add(Number, 1); }
class Even : Odd;
class Odd : Even;
def Cyclic : Even;
class Finds<string name> { Item Found = !cast<Item>(name); }
def Lost : Finds<"Frist">;
defm Many : Item<1>;
