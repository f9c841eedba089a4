// Names for the lists of operands that Rust code writes out. Each becomes a struct of `mir::shapes`:
//
//     Instruction::new(Opcode::S_ADD_U32, Binary { dst: sum, src0: base, src1: offset }, location)
//
// A shape serves every instruction whose record has just these operands. This file is read apart from the others, so
// files of patterns do not see its names.

/// `Name` is that of the operand in the records, and `Type` is a Rust type that converts to a MIR operand.
class Parameter<string name, string type = "Operand", bit optional = 0> {
  string Name = name;
  string Type = type;
  /// Only some of the shape's instructions have the operand.
  bit Optional = optional;
}
class Shape<list<Parameter> parameters> {
  list<Parameter> Parameters = parameters;
}

defvar Dst = Parameter<"dst">;
defvar Src0 = Parameter<"src0">;
defvar Src1 = Parameter<"src1">;
defvar Old = Parameter<"old">;
defvar Value = Parameter<"value", "i32">;
defvar Descriptor = Parameter<"descriptor">;
defvar Offset = Parameter<"offset", "i32">;
defvar Policy = Parameter<"policy", "CachePolicy">;

def ResultOnly : Shape<[Dst]>;
def Unary : Shape<[Dst, Src0]>;
def Binary : Shape<[Dst, Src0, Src1]>;
def Ternary : Shape<[Dst, Src0, Src1, Parameter<"src2">]>;
def BinaryWithCarry : Shape<[Dst, Parameter<"dst2">, Src0, Src1]>;
/// The result is in SCC.
def ScalarComparison : Shape<[Src0, Src1]>;
/// The result keeps a part of `old`.
def UnaryUpdate : Shape<[Dst, Src0, Old]>;
def BinaryUpdate : Shape<[Dst, Src0, Src1, Old]>;

def ValueOnly : Shape<[Value]>;
def ResultAndValue : Shape<[Dst, Value]>;
def SourceAndValue : Shape<[Src0, Value]>;
def UnaryWithValue : Shape<[Dst, Src0, Value]>;
def SymbolAddress : Shape<[Dst, Parameter<"value">]>;
def Jump : Shape<[Parameter<"target", "BlockId">]>;

def ScalarLoad : Shape<[Dst, Parameter<"base">, Offset, Policy]>;
def ScalarBufferLoad
    : Shape<[Dst, Descriptor, Parameter<"scalar_offset", "Operand", 1>, Parameter<"offset", "i32", 1>, Policy]>;

defvar InBuffer = [Parameter<"address", "Operand", 1>, Descriptor, Parameter<"scalar_offset">, Offset, Policy,
                   Parameter<"swizzle", "bool">];
def BufferLoad : Shape<!listconcat([Dst], InBuffer)>;
def BufferStore : Shape<!listconcat([Parameter<"data">], InBuffer)>;

defvar InScratch = [Parameter<"base", "Operand", 1>, Offset, Policy];
def ScratchLoad : Shape<!listconcat([Dst], InScratch)>;
def ScratchStore : Shape<!listconcat([Parameter<"data">], InScratch)>;
