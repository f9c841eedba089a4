// The layouts and the opcode numbers of the image instructions.

defvar ImageRegisters = [OperandAt<"address", "Register", 39, 32>, OperandAt<"dst", "Register", 47, 40>,
                         OperandAt<"data", "Register", 47, 40>, OperandAt<"descriptor", "Quad", 52, 48>];
class FlagAt<string name, int place> : OperandAt<name, "Unsigned", place>;

class ImageLayout<list<Part> parts>
    : Layout<"Image", 2, !listconcat(ImageRegisters, parts,
                                     [Fixed<31, 26, 0x3c>, OperandAt<"dmask", "Unsigned", 11, 8>, FlagAt<"unorm", 12>,
                                      ModifierAt<"glc", 13>, FlagAt<"lwe", 17>, ModifierAt<"slc", 25>,
                                      OperandAt<"sampler", "Quad", 57, 53>])>;
defvar LayeredImage = [OpcodeAt<[At<24, 18>]>, FlagAt<"dimension", 14>];
def : ImageLayout<!listconcat(LayeredImage, [FlagAt<"tfe", 16>])> { let Sets = Isas6To7; }
def : ImageLayout<!listconcat(LayeredImage, [FlagAt<"tfe", 16>, FlagAt<"d16", 63>])> { let Sets = [Isa8]; }
def : ImageLayout<!listconcat(LayeredImage, [FlagAt<"a16", 15>, FlagAt<"tfe", 16>, FlagAt<"d16", 63>])> { let Sets = [Isa9]; }
def : ImageLayout<!listconcat(LayeredImage, [ModifierAt<"scc", 7>, FlagAt<"a16", 15>, FlagAt<"d16", 63>], DataInAgprs<16>.Bits)> {
  let Sets = [Isa90a];
}
def : ImageLayout<[OpcodeAt<[At<24, 18>, At<0>]>, ModifierAt<"appended", 2, 1>, OperandAt<"dimension", "Unsigned", 5, 3>,
                   ModifierAt<"dlc", 7>, FlagAt<"tfe", 16>, FlagAt<"a16", 62>, FlagAt<"d16", 63>]> { let Sets = Isas10; }

def : Layout<"Image", 2, !listconcat(ImageRegisters, Policy11,
    [Fixed<31, 26, 0x3c>, OpcodeAt<[At<25, 18>]>, ModifierAt<"appended", 0>, OperandAt<"dimension", "Unsigned", 4, 2>,
     FlagAt<"unorm", 7>, OperandAt<"dmask", "Unsigned", 11, 8>, ModifierAt<"glc", 14>, FlagAt<"a16", 16>, FlagAt<"d16", 17>,
     FlagAt<"tfe", 53>, FlagAt<"lwe", 54>, OperandAt<"sampler", "Quad", 62, 58>])> { let Sets = [Isa11]; }

class WideImageLayout<int prefix, list<Part> parts>
    : Layout<"Image", 3, !listconcat(Policy12, parts,
          [Fixed<31, 26, prefix>, OpcodeAt<[At<21, 14>]>, OperandAt<"dimension", "Unsigned", 2, 0>, FlagAt<"d16", 5>,
           FlagAt<"a16", 6>, OperandAt<"dmask", "Unsigned", 25, 22>, OperandAt<"dst", "Register", 39, 32>,
           OperandAt<"data", "Register", 39, 32>, OperandAt<"descriptor", "Source", 49, 41>,
           OperandAt<"address", "Register", 71, 64>])> {
  let Sets = [Isa12];
}
def : WideImageLayout<0x34, [FlagAt<"tfe", 55>]>;
def : WideImageLayout<0x39, [FlagAt<"tfe", 3>, FlagAt<"unorm", 13>, FlagAt<"lwe", 40>, OperandAt<"sampler", "Source", 63, 55>]> {
  let When = ["Sampling"];
}

let Sets = !listconcat(Isas6To7, [Isa8, Isa9, Isa90a], Isas10) in {
  def : Numbers<"Image", 0x0, ["image_load", "image_load_mip"]>;
  def : Numbers<"Image", 0x8, ["image_store", "image_store_mip"]>;
  def : Numbers<"Image", 0xe, ["image_get_resinfo"]>;
  def : Numbers<"Image", 0x20, ["image_sample", "image_sample_cl", "image_sample_d", "image_sample_d_cl",
      "image_sample_l", "image_sample_b", "image_sample_b_cl", "image_sample_lz", "image_sample_c", "image_sample_c_cl",
      "image_sample_c_d", "image_sample_c_d_cl", "image_sample_c_l", "image_sample_c_b", "image_sample_c_b_cl",
      "image_sample_c_lz", "image_sample_o", "image_sample_cl_o", "image_sample_d_o", "image_sample_d_cl_o",
      "image_sample_l_o", "image_sample_b_o", "image_sample_b_cl_o", "image_sample_lz_o", "image_sample_c_o",
      "image_sample_c_cl_o", "image_sample_c_d_o", "image_sample_c_d_cl_o", "image_sample_c_l_o", "image_sample_c_b_o",
      "image_sample_c_b_cl_o", "image_sample_c_lz_o", "image_gather4", "image_gather4_cl"]>;
  def : Numbers<"Image", 0x44, ["image_gather4_l", "image_gather4_b", "image_gather4_b_cl", "image_gather4_lz",
      "image_gather4_c", "image_gather4_c_cl"]>;
  def : Numbers<"Image", 0x4c, ["image_gather4_c_l", "image_gather4_c_b", "image_gather4_c_b_cl", "image_gather4_c_lz",
      "image_gather4_o", "image_gather4_cl_o"]>;
  def : Numbers<"Image", 0x54, ["image_gather4_l_o", "image_gather4_b_o", "image_gather4_b_cl_o", "image_gather4_lz_o",
      "image_gather4_c_o", "image_gather4_c_cl_o"]>;
  def : Numbers<"Image", 0x5c, ["image_gather4_c_l_o", "image_gather4_c_b_o", "image_gather4_c_b_cl_o",
      "image_gather4_c_lz_o", "image_get_lod"]>;
  def : Numbers<"Image", 0x68, ["image_sample_cd", "image_sample_cd_cl", "image_sample_c_cd", "image_sample_c_cd_cl",
      "image_sample_cd_o", "image_sample_cd_cl_o", "image_sample_c_cd_o", "image_sample_c_cd_cl_o"]>;
}
let Sets = [Isa8, Isa9, Isa90a] in {
  def : Numbers<"Image", 0x10, ["image_atomic_swap", "image_atomic_cmpswap", "image_atomic_add", "image_atomic_sub",
      "image_atomic_smin", "image_atomic_umin", "image_atomic_smax", "image_atomic_umax", "image_atomic_and",
      "image_atomic_or", "image_atomic_xor", "image_atomic_inc", "image_atomic_dec"]>;
}
let Sets = !listconcat(Isas6To7, Isas10) in {
  def : Numbers<"Image", 0xf, ["image_atomic_swap", "image_atomic_cmpswap", "image_atomic_add", "image_atomic_sub"]>;
  def : Numbers<"Image", 0x14, ["image_atomic_smin", "image_atomic_umin", "image_atomic_smax", "image_atomic_umax",
      "image_atomic_and", "image_atomic_or", "image_atomic_xor", "image_atomic_inc", "image_atomic_dec"]>;
  def : Numbers<"Image", 0x1e, ["image_atomic_fmin", "image_atomic_fmax"]>;
}
let Sets = Isas10 in {
  def : Numbers<"Image", 0x80, ["image_msaa_load"]>;
  def : Numbers<"Image", 0xa2, ["image_sample_d_g16", "image_sample_d_cl_g16"]>;
  def : Numbers<"Image", 0xaa, ["image_sample_c_d_g16", "image_sample_c_d_cl_g16"]>;
  def : Numbers<"Image", 0xb2, ["image_sample_d_o_g16", "image_sample_d_cl_o_g16"]>;
  def : Numbers<"Image", 0xba, ["image_sample_c_d_o_g16", "image_sample_c_d_cl_o_g16"]>;
  def : Numbers<"Image", 0xe8, ["image_sample_cd_g16", "image_sample_cd_cl_g16", "image_sample_c_cd_g16",
      "image_sample_c_cd_cl_g16", "image_sample_cd_o_g16", "image_sample_cd_cl_o_g16", "image_sample_c_cd_o_g16",
      "image_sample_c_cd_cl_o_g16"]>;
}
let Sets = Isas11To12 in {
  def : Numbers<"Image", 0x0, ["image_load", "image_load_mip"]>;
  def : Numbers<"Image", 0x6, ["image_store", "image_store_mip"]>;
  def : Numbers<"Image", 0xa, ["image_atomic_swap", "image_atomic_cmpswap"]>;
  def : Numbers<"Image", 0x12, ["image_atomic_and", "image_atomic_or", "image_atomic_xor"]>;
  def : Numbers<"Image", 0x17, ["image_get_resinfo", "image_msaa_load"]>;
  def : Numbers<"Image", 0x1b, ["image_sample", "image_sample_d", "image_sample_l", "image_sample_b", "image_sample_lz",
      "image_sample_c", "image_sample_c_d", "image_sample_c_l", "image_sample_c_b", "image_sample_c_lz",
      "image_sample_o", "image_sample_d_o", "image_sample_l_o", "image_sample_b_o", "image_sample_lz_o",
      "image_sample_c_o", "image_sample_c_d_o", "image_sample_c_l_o", "image_sample_c_b_o", "image_sample_c_lz_o",
      "image_gather4", "image_gather4_l", "image_gather4_b", "image_gather4_lz", "image_gather4_c",
      "image_gather4_c_lz", "image_gather4_o", "image_gather4_lz_o", "image_gather4_c_lz_o", "image_get_lod",
      "image_sample_d_g16", "image_sample_c_d_g16", "image_sample_d_o_g16", "image_sample_c_d_o_g16"]>;
  def : Numbers<"Image", 0x40, ["image_sample_cl", "image_sample_d_cl", "image_sample_b_cl", "image_sample_c_cl",
      "image_sample_c_d_cl", "image_sample_c_b_cl", "image_sample_cl_o", "image_sample_d_cl_o", "image_sample_b_cl_o",
      "image_sample_c_cl_o", "image_sample_c_d_cl_o", "image_sample_c_b_cl_o"]>;
  def : Numbers<"Image", 0x54, ["image_sample_c_d_cl_g16", "image_sample_d_cl_o_g16", "image_sample_c_d_cl_o_g16"]>;
  def : Numbers<"Image", 0x5f, ["image_sample_d_cl_g16", "image_gather4_cl", "image_gather4_b_cl", "image_gather4_c_cl",
      "image_gather4_c_l", "image_gather4_c_b", "image_gather4_c_b_cl"]>;
}
let Sets = [Isa11] in {
  def : Numbers<"Image", 0xc, ["image_atomic_add", "image_atomic_sub", "image_atomic_smin", "image_atomic_umin",
      "image_atomic_smax", "image_atomic_umax"]>;
  def : Numbers<"Image", 0x15, ["image_atomic_inc", "image_atomic_dec"]>;
}
let Sets = [Isa12] in {
  def : Numbers<"Image", 0xc, ["image_atomic_add_uint", "image_atomic_sub_uint", "image_atomic_min_int",
      "image_atomic_min_uint", "image_atomic_max_int", "image_atomic_max_uint"]>;
  def : Numbers<"Image", 0x15, ["image_atomic_inc_uint", "image_atomic_dec_uint"]>;
  def : Numbers<"Image", 0x83, ["image_atomic_add_flt", "image_atomic_min_flt", "image_atomic_max_flt",
      "image_atomic_pk_add_f16", "image_atomic_pk_add_bf16"]>;
}
