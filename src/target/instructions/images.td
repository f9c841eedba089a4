// Images. The family is made from its parts, and has a record for each mnemonic. The sizes of the data and of the
// address follow from the fields, as image.rs says. Further operands are the rest of a scattered address.

/// The fields are those of `ImageShape` in image.rs.
class ImageShape<string kind, string level = "Zero", bit compare = 0, bit clamp = 0, bit offset = 0, bit half_gradients = 0> {
  string Kind = kind;
  string Level = level;
  bit HasCompare = compare;
  bit HasClamp = clamp;
  bit HasOffset = offset;
  bit HasHalfGradients = half_gradients;
  bit HasSampler = !or(!eq(kind, "Sample"), !or(!eq(kind, "Gather"), !eq(kind, "Lod")));
}

/// `intrinsic` is the part of its name between `llvm.amdgcn.image.` and the dimension.
class Image<string name, string intrinsic, ImageShape shape, string action, bit has_result, list<Operand> kept = []>
    : Instruction<"image_"#name, "Image", !if(has_result, [Vgpr<"dst", void>], []),
                  !listconcat(!if(!eq(action, "Load"), [], [Vgpr<"data", void>]),
                              [Vgpr<"address", void>, Sgpr<"descriptor", v8i32>],
                              !if(shape.HasSampler, [Sgpr<"sampler", v4i32>], []),
                              !foreach(field, ["dmask", "dimension", "unorm", "policy", "a16", "tfe", "lwe", "d16"],
                                       Immediate<field>), kept)>,
      Access<"Image", action, 0, "Vector">, Structural {
  ImageShape Shape = shape;
  string Intrinsic = intrinsic;
  let Notation = !if(!or(shape.HasSampler, !eq(shape.Kind, "Samples")), "Sampling", "Number");
  let Reads = [EXEC];
  let MayLoad = !ne(action, "Store");
  let MayStore = !ne(action, "Load");
  let Unless = [Cdna3Plus];
}

/// Where an access fails, only the status is written. So the form that has one starts from given values.
multiclass ImageLoad<string name, string intrinsic, ImageShape shape, list<Feature> requires = [],
                     list<Feature> unless = [Cdna3Plus]> {
  let Requires = requires, Unless = unless in {
    def "" : Image<name, intrinsic, shape, "Load", 1> { let WithStatus = !cast<Instruction>(NAME#"_TFE"); }
    def _TFE : Image<name, "", shape, "Load", 1, [Vgpr<"old", void>]> {
      let Tied = "old";
      let Untied = !cast<Instruction>(NAME);
    }
  }
}

defm IMAGE_LOAD : ImageLoad<"load", "load", ImageShape<"Load">>;
defm IMAGE_LOAD_MIP : ImageLoad<"load_mip", "load.mip", ImageShape<"Load", "Explicit">>;
defm IMAGE_GET_RESINFO : ImageLoad<"get_resinfo", "getresinfo", ImageShape<"Size", "Explicit">>;
defm IMAGE_GET_LOD : ImageLoad<"get_lod", "getlod", ImageShape<"Lod", "Implicit">, [], [Cdna2Plus]>;
defm IMAGE_MSAA_LOAD : ImageLoad<"msaa_load", "msaa.load", ImageShape<"Samples">, [Gfx11Plus]>;
defm IMAGE_MSAA_LOAD_X : ImageLoad<"msaa_load", "msaa.load.x", ImageShape<"ChosenSamples">, [Gfx103]>;
def IMAGE_STORE : Image<"store", "store", ImageShape<"Store">, "Store", 0>;
def IMAGE_STORE_MIP : Image<"store_mip", "store.mip", ImageShape<"Store", "Explicit">, "Store", 0>;

/// How a sample finds its level: the letters of its name, and whether the level may be clamped.
class LevelChoice<string name, string letters, bit clamps, bit has_gradients = 0> {
  string Name = name;
  string Letters = letters;
  bit Clamps = clamps;
  bit HasGradients = has_gradients;
}
defvar LevelChoices = [LevelChoice<"Implicit", "", 1>, LevelChoice<"Biased", "b", 1>, LevelChoice<"Explicit", "l", 0>,
                       LevelChoice<"Zero", "lz", 0>, LevelChoice<"Gradients", "d", 1, 1>,
                       LevelChoice<"CoarseGradients", "cd", 1, 1>];

class SampleName<string stem, string joint, bit compare, LevelChoice level, bit clamp, bit offset> {
  string Text = stem#!if(compare, joint#"c", "")#!if(!eq(level.Letters, ""), "", joint#level.Letters)
                #!if(clamp, joint#"cl", "")#!if(offset, joint#"o", "");
}

foreach level = LevelChoices in
  foreach gathers = !if(level.HasGradients, [0], [0, 1]) in
    foreach compare = [0, 1] in
      foreach clamp = !if(level.Clamps, [0, 1], [0]) in
        foreach offset = [0, 1] in
          foreach halves = !if(level.HasGradients, [0, 1], [0]) in {
            defvar stem = !if(gathers, "gather4", "sample");
            defvar name = SampleName<stem, "_", compare, level, clamp, offset>.Text#!if(halves, "_g16", "");
            // From gfx11 a gather with an offset has no clamp, and either level zero or nothing else.
            defvar is_dropped = !or(!eq(level.Letters, "cd"), !and(!and(gathers, offset),
                                    !and(!ne(level.Letters, "lz"), !ne(name, "gather4_o"))));
            defm IMAGE_#!toupper(name)
                : ImageLoad<name, !if(halves, "", SampleName<stem, ".", compare, level, clamp, offset>.Text),
                            ImageShape<!if(gathers, "Gather", "Sample"), level.Name, compare, clamp, offset, halves>,
                            !if(halves, [Gfx10Plus], []),
                            !listconcat([!if(!eq(name, "sample"), Cdna3Plus, Cdna2Plus)], !if(is_dropped, [Gfx11Plus], []))>;
          }

/// The old value replaces the (first) operand.
multiclass ImageAtomic<string name, string intrinsic, string kind, list<Feature> requires = [],
                       list<Feature> unless = [Cdna3Plus], string newer = ""> {
  let Requires = requires, Unless = unless,
      Spellings = !if(!eq(newer, ""), [], [Spelling<Gfx12Plus, "image_atomic_"#newer>]) in {
    def "" : Image<"atomic_"#name, "atomic."#intrinsic, ImageShape<"Atomic">, kind, 1> {
      let Tied = "data";
      let WithoutResult = !cast<Instruction>(NAME#"_NORTN");
    }
    def _NORTN : Image<"atomic_"#name, "", ImageShape<"Atomic">, kind, 0>;
  }
}
foreach row = [["Swap", ""], ["Add", "add_uint"], ["Sub", "sub_uint"], ["Smin", "min_int"], ["Umin", "min_uint"],
               ["Smax", "max_int"], ["Umax", "max_uint"], ["And", ""], ["Or", ""], ["Xor", ""], ["Inc", "inc_uint"],
               ["Dec", "dec_uint"]] in
  defm IMAGE_ATOMIC_#!toupper(row[0]) : ImageAtomic<!tolower(row[0]), !tolower(row[0]), row[0], [], [Cdna3Plus], row[1]>;
defm IMAGE_ATOMIC_CMPSWAP : ImageAtomic<"cmpswap", "cmpswap", "CompareSwap">;
foreach name = ["min", "max"] in {
  defm IMAGE_ATOMIC_F#!toupper(name) : ImageAtomic<"f"#name, "f"#name, "F"#name, [], [Gfx8, Gfx9, Gfx11Plus]>;
  defm IMAGE_ATOMIC_#!toupper(name)#_FLT : ImageAtomic<name#"_flt", name#".flt", "F"#name, [Gfx12Plus]>;
}
defm IMAGE_ATOMIC_ADD_FLT : ImageAtomic<"add_flt", "add.flt", "Fadd", [Gfx12Plus]>;
defm IMAGE_ATOMIC_PK_ADD_F16 : ImageAtomic<"pk_add_f16", "pk.add.f16", "PackedFadd", [Gfx12Plus]>;
defm IMAGE_ATOMIC_PK_ADD_BF16 : ImageAtomic<"pk_add_bf16", "pk.add.bf16", "PackedBfloatAdd", [Gfx12Plus]>;
