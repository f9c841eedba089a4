// Value types, and the variables that stand for them in an operation's signature.

class Type;

/// `Kind` is "int", "float" or "void". `Bits` is the width of one lane.
class ValueType<string kind, int bits, int lanes = 1> : Type {
  string Kind = kind;
  int Bits = bits;
  int Lanes = lanes;
}

def void : ValueType<"void", 0>;
foreach bits = [1, 4, 8, 16, 24, 32, 64, 128] in
  def i#bits : ValueType<"int", bits>;
foreach bits = [16, 32, 64] in
  def f#bits : ValueType<"float", bits>;
def v2i16 : ValueType<"int", 16, 2>;
def v2f16 : ValueType<"float", 16, 2>;
def v2f32 : ValueType<"float", 32, 2>;
foreach lanes = [3, 4, 5, 6, 8, 16, 32] in
  def v#lanes#"i32" : ValueType<"int", 32, lanes>;

/// Within one signature a variable stands for one type, of the given kind: "int", "float" or "any".
class TypeVariable<string kind> : Type {
  string Kind = kind;
}

def I : TypeVariable<"int">;
def J : TypeVariable<"int">;
def F : TypeVariable<"float">;
def G : TypeVariable<"float">;
def T : TypeVariable<"any">;
def U : TypeVariable<"any">;
def ThirdType : TypeVariable<"any">;
