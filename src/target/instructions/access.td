// What the memory instructions share: their description, their operands, and the sizes and atomics that they come in.

/// The fields are those of `MemoryInfo` in memory.rs.
class Access<string space, string action, int bytes, string addressing> {
  string MemoryClass = space;
  /// "Load", "Store", or the kind of an atomic.
  string Action = action;
  int Bytes = bytes;
  string Addressing = addressing;
  bit Signed = 0;
  int Components = 0;
  string Half = "No";
  bit HasStatus = 0;
}

/// The type of a register that holds so many dwords.
defvar Tuples = [i32, i32, i64, v3i32, v4i32, v5i32, v6i32, void, v8i32, void, void, void, void, void, void, void, v16i32];

defvar Descriptor = Sgpr<"descriptor", v4i32>;
defvar Offset = Immediate<"offset">;
defvar Policy = Immediate<"policy">;

/// One operation of the vector memory unit, which each family of instructions offers with its own addresses.
class Transfer<string name, string action, int bytes, ValueType type, list<Feature> requires = []> {
  /// What follows the family's prefix in the opcode.
  string Name = name;
  string Mnemonic = !tolower(name);
  string Action = action;
  int Bytes = bytes;
  ValueType Type = type;
  list<Feature> Requires = requires;
  list<Feature> Unless = [];
  /// What rules out only its flat form, its buffer form, and the forms that have a result.
  list<Feature> FlatUnless = [];
  list<Feature> BufferUnless = [];
  list<Feature> ResultUnless = [];
  bit Signed = 0;
  int Components = 0;
  string Half = "No";
  /// A load keeps the other half of its result.
  list<Operand> Kept = [];
}
class Narrow<string name, string action, int bytes, bit signed = 0> : Transfer<name, action, bytes, i32> {
  let Signed = signed;
}
class HalfTransfer<string name, string action, int bytes, string half, bit signed = 0> : Narrow<name, action, bytes, signed> {
  let Half = half;
  let Requires = [Gfx9Plus];
  let Kept = !if(!eq(action, "Load"), [Vgpr<"old">], []);
}
class Wide<string name, string action, int dwords>
    : Transfer<name, action, !mul(dwords, 4), Tuples[dwords], !if(!eq(dwords, 3), [Gfx7Plus], [])>;
class Atomic<string name, string kind, int dwords, int operands = 1>
    : Transfer<"ATOMIC_"#name, kind, !mul(dwords, 4), Tuples[!mul(dwords, operands)]>;
class FloatAtomic<string name, string mnemonic, string kind, int dwords> : Atomic<name, kind, dwords> {
  let Mnemonic = "atomic_"#mnemonic;
  let Unless = !if(!eq(dwords, 1), [Gfx8, Gfx9], [Gfx8, Vega, Cdna1, Gfx11Plus]);
}
class NewerAtomic<string name, string kind, Feature generation, int dwords = 1> : Atomic<name, kind, dwords> {
  let Requires = [generation];
}
class AtomicSum<string name, string kind, list<Feature> unless, list<Feature> buffer_unless = []>
    : NewerAtomic<name, kind, Gfx9Plus> {
  let Unless = !listconcat([Vega, Gfx10], unless);
  let FlatUnless = [Cdna1, Cdna2];
  let BufferUnless = buffer_unless;
  let ResultUnless = [Cdna1];
}

defvar Loads = [
  Narrow<"LOAD_UBYTE", "Load", 1>, Narrow<"LOAD_SBYTE", "Load", 1, 1>,
  Narrow<"LOAD_USHORT", "Load", 2>, Narrow<"LOAD_SSHORT", "Load", 2, 1>,
  Wide<"LOAD_DWORD", "Load", 1>, Wide<"LOAD_DWORDX2", "Load", 2>,
  Wide<"LOAD_DWORDX3", "Load", 3>, Wide<"LOAD_DWORDX4", "Load", 4>,
  HalfTransfer<"LOAD_UBYTE_D16", "Load", 1, "Low">, HalfTransfer<"LOAD_UBYTE_D16_HI", "Load", 1, "High">,
  HalfTransfer<"LOAD_SBYTE_D16", "Load", 1, "Low", 1>, HalfTransfer<"LOAD_SBYTE_D16_HI", "Load", 1, "High", 1>,
  HalfTransfer<"LOAD_SHORT_D16", "Load", 2, "Low">, HalfTransfer<"LOAD_SHORT_D16_HI", "Load", 2, "High">
];

defvar Stores = [
  Narrow<"STORE_BYTE", "Store", 1>, Narrow<"STORE_SHORT", "Store", 2>,
  Wide<"STORE_DWORD", "Store", 1>, Wide<"STORE_DWORDX2", "Store", 2>,
  Wide<"STORE_DWORDX3", "Store", 3>, Wide<"STORE_DWORDX4", "Store", 4>,
  HalfTransfer<"STORE_BYTE_D16_HI", "Store", 1, "High">, HalfTransfer<"STORE_SHORT_D16_HI", "Store", 2, "High">
];

defvar IntegerAtomics = ["Swap", "Add", "Sub", "Smin", "Umin", "Smax", "Umax", "And", "Or", "Xor", "Inc", "Dec"];
defvar Atomics = !listconcat(
  !foreach(kind, IntegerAtomics, Atomic<!toupper(kind), kind, 1>),
  !foreach(kind, IntegerAtomics, Atomic<!toupper(kind)#"_X2", kind, 2>),
  [Atomic<"CMPSWAP", "CompareSwap", 1, 2>, Atomic<"CMPSWAP_X2", "CompareSwap", 2, 2>,
   FloatAtomic<"FMIN", "fmin", "Fmin", 1>, FloatAtomic<"FMAX", "fmax", "Fmax", 1>,
   FloatAtomic<"MIN_F64", "fmin_x2", "Fmin", 2>, FloatAtomic<"MAX_F64", "fmax_x2", "Fmax", 2>,
   AtomicSum<"ADD_F32", "Fadd", []>, AtomicSum<"PK_ADD_F16", "PackedFadd", [Gfx11]>,
   AtomicSum<"PK_ADD_BF16", "PackedBfloatAdd", [Cdna1, Cdna2, Gfx11], [Cdna3]>,
   NewerAtomic<"ADD_F64", "Fadd", Cdna2Plus, 2>, NewerAtomic<"COND_SUB_U32", "SubIfAbove", Gfx12Plus>]);

class VectorAccess<string prefix, string format, string space, Transfer transfer, string addressing,
                   list<Feature> requires, list<Operand> results, list<Operand> sources>
    : Instruction<prefix#transfer.Mnemonic, format, results, sources>,
      Access<space, transfer.Action, transfer.Bytes, addressing> {
  let Signed = transfer.Signed;
  let Components = transfer.Components;
  let Half = transfer.Half;
  let Requires = !listconcat(requires, transfer.Requires);
  let Unless = !listconcat(transfer.Unless, !if(!eq(format, "Flat"), transfer.FlatUnless, []),
                           !if(!eq(format, "Mubuf"), transfer.BufferUnless, []), !if(!size(results), transfer.ResultUnless, []));
  let Reads = [EXEC];
  let MayLoad = !ne(transfer.Action, "Store");
  let MayStore = !ne(transfer.Action, "Load");
  let Tied = !if(!size(transfer.Kept), "old", "");
}
