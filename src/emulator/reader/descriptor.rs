//! What a function declares to the hardware, from an HSA descriptor, Mesa's header, or bare register values.

use super::Program;
use super::link::Scope;
use crate::emulator::Fallible;
use crate::ops::FloatMode;
use crate::target::{
    AGPR_ALIGNMENT, Bank, Convention, Feature, HardwareStage, Input, Os, Register, ShaderStage, Target, USER_INPUTS,
};

/// The scratch that a lane gets beyond what is declared, where the depth of the stack is not known.
const DYNAMIC_STACK_BYTES: u32 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Hsa,
    Mesa,
    /// The `.AMDGPU.config` section.
    Registers,
    /// The function declares nothing, and gets all that the GPU has.
    Undeclared,
}

#[derive(Debug)]
pub enum Header<'a> {
    /// Names, with expressions for their values.
    Fields(Origin, Vec<(&'a str, &'a str)>),
    /// Expressions for the numbers and values of registers.
    Registers(Vec<(&'a str, &'a str)>),
    /// The same two in an object file.
    Record(Origin, Vec<u8>),
    Values(Vec<(Register, u32)>),
}

/// The hardware's MODE register.
#[derive(Clone, Copy, Debug)]
pub struct Mode(pub u32);

impl Mode {
    pub const ROUNDING: u32 = 0xf;
    const F16_F64_ROUNDING: u32 = 0xc;
    pub const F32_DENORMALS: u32 = 0x30;
    pub const DENORMALS: u32 = 0xf0;
    const DX10_CLAMP: u32 = 1 << 8;
    const IEEE: u32 = 1 << 9;

    /// `float_mode` holds the rounding and denormal fields.
    fn new(float_mode: u32, ieee: u32) -> Self {
        Self(float_mode & 0xff | Self::DX10_CLAMP | if ieee == 0 { 0 } else { Self::IEEE })
    }

    /// Replaces the bits of a mask.
    pub fn with(self, mask: u32, bits: u32) -> Self {
        Self(self.0 & !mask | bits & mask)
    }

    /// For an instruction that rounds no half and no double.
    pub fn for_singles(self) -> Self {
        self.with(Self::F16_F64_ROUNDING, 0)
    }

    pub fn truncates_halves(self) -> bool {
        self.0 & Self::F16_F64_ROUNDING == Self::F16_F64_ROUNDING
    }

    pub fn float_mode(self) -> Fallible<FloatMode> {
        if self.0 & Self::ROUNDING != 0 {
            return Err("rounding other than to nearest is not supported".into());
        }
        Ok(FloatMode {
            f32_denormals: self.0 & Self::F32_DENORMALS != 0,
            f16_f64_denormals: self.0 & Self::DENORMALS & !Self::F32_DENORMALS != 0,
            ieee: self.0 & Self::IEEE != 0,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Descriptor {
    pub origin: Origin,
    /// It is declared with bare registers and asks for no workgroup id, or is an entry point for PAL.
    pub is_shader: bool,
    /// Where the assembly tells it.
    pub stage: Option<ShaderStage>,
    /// Its registers or PAL's metadata say that it has scratch.
    pub declares_scratch: bool,
    /// With the function's wave size.
    pub target: Target,
    pub mode: Mode,
    pub sgprs: u32,
    pub vgprs: u32,
    pub agprs: u32,
    pub has_vcc: bool,
    pub has_flat_scratch: bool,
    pub lds_bytes: u32,
    /// For each lane.
    pub scratch_bytes: u32,
    /// `None` where only their count is declared.
    pub user_sgprs: Option<Vec<Input>>,
    /// A last user SGPR holds `scratch_bytes`.
    pub has_scratch_size: bool,
    pub user_sgpr_count: u32,
    pub workgroup_ids: [bool; 3],
    pub has_workgroup_info: bool,
    /// The wave gets its offset in an SGPR, unless scratch is architected.
    pub enables_scratch: bool,
    /// The last axis whose work-item id is filled.
    pub last_axis: u32,
}

impl<'a> Program<'a> {
    pub(in crate::emulator) fn descriptor(&self, function: &str) -> Fallible<Descriptor> {
        let target = self.target;
        let undeclared = Descriptor {
            origin: Origin::Undeclared,
            is_shader: target.os == Os::Pal && self.entry_points.contains(function),
            stage: self.stages.get(function).map(|shader| shader.stage),
            declares_scratch: self.stages.get(function).is_some_and(|shader| shader.has_scratch),
            target,
            mode: Mode::new(Mode::DENORMALS, 1),
            sgprs: target.addressable(Bank::Scalar).into(),
            vgprs: 256,
            agprs: target.addressable(Bank::Accumulator).into(),
            has_vcc: true,
            has_flat_scratch: true,
            lds_bytes: target.generation().lds_bytes,
            scratch_bytes: DYNAMIC_STACK_BYTES,
            user_sgprs: None,
            has_scratch_size: false,
            user_sgpr_count: 0,
            workgroup_ids: [false; 3],
            has_workgroup_info: false,
            enables_scratch: false,
            last_axis: 0,
        };
        let scope = self.scope(self.entry(function)?);
        let descriptor = match self.headers.get(function) {
            None => Ok(undeclared),
            Some(Header::Fields(origin, fields)) => self.read_fields(&scope, *origin, fields),
            Some(Header::Registers(expressions)) => {
                let pair = |&(register, value)| {
                    Ok((Register(scope.evaluate(register)? as u32), scope.evaluate(value)? as u32))
                };
                expressions
                    .iter()
                    .map(pair)
                    .collect::<Fallible<Vec<_>>>()
                    .map(|values| undeclared.with_registers(&values))
            }
            Some(Header::Record(origin, bytes)) => undeclared.with_record(*origin, bytes),
            Some(Header::Values(values)) => Ok(undeclared.with_registers(values)),
        };
        let mut descriptor = descriptor.map_err(|why| format!("in the descriptor of `{function}`: {why}"))?;
        if target.has(Feature::FixedNanModes) {
            descriptor.mode = descriptor.mode.with(Mode::IEEE, 0);
        }
        // The driver adds the LDS that it has placed. A kernel's launch says how much more there is.
        let is_open = self.lds.is_open && descriptor.is_shader;
        let placed = if is_open { target.generation().lds_bytes.max(self.lds.bytes) } else { self.lds.bytes };
        descriptor.lds_bytes = descriptor.lds_bytes.max(placed);
        Ok(descriptor)
    }

    fn read_fields(
        &self,
        scope: &Scope<'_, 'a>,
        origin: Origin,
        fields: &[(&'a str, &'a str)],
    ) -> Fallible<Descriptor> {
        // Each field has one name in an HSA descriptor, and another in Mesa's header.
        let field = |hsa: &str, mesa: &str, default: u32| {
            let is_named = |name: &str| name.strip_prefix(".amdhsa_").map_or(name == mesa, |name| name == hsa);
            let found = fields.iter().find(|(name, _)| !name.is_empty() && is_named(name));
            found.map_or(Ok(default), |(_, value)| scope.evaluate(value).map(|value| value as u32))
        };
        let flag = |hsa: &str, mesa: &str, default: bool| field(hsa, mesa, default.into()).map(|value| value != 0);
        let entry = self.target.entry_state();
        let wave32 = entry.has_wave_modes
            && flag("wavefront_size32", "enable_wavefront_size32", self.target.has(Feature::Wave32))?;
        let float_mode = field("float_round_mode_32", "", 0)?
            | field("float_round_mode_16_64", "", 0)? << 2
            | field("float_denorm_mode_32", "", 0)? << 4
            | field("float_denorm_mode_16_64", "", 3)? << 6;
        let mut user_sgprs = Vec::new();
        for (register, name) in USER_INPUTS {
            if flag(&format!("user_sgpr_{name}"), &format!("enable_sgpr_{name}"), false)? {
                user_sgprs.push(register);
            }
        }
        let workgroup_id = |axis| {
            flag(&format!("system_sgpr_workgroup_id_{axis}"), &format!("enable_sgpr_workgroup_id_{axis}"), axis == 'x')
        };
        let stack = if flag("uses_dynamic_stack", "is_dynamic_callstack", false)? { DYNAMIC_STACK_BYTES } else { 0 };
        let first_agpr = Some(field("accum_offset", "", 0)?).filter(|&first| first > 0);
        let (vgprs, agprs) = split(field("next_free_vgpr", "workitem_vgpr_count", 0)?, first_agpr, self.target);
        Ok(Descriptor {
            origin,
            is_shader: false,
            stage: None,
            declares_scratch: false,
            target: self.target.with(Feature::Wave32, wave32).with(Feature::Wave64, !wave32),
            mode: Mode::new(field("", "float_mode", float_mode)?, field("ieee_mode", "enable_ieee_mode", 1)?),
            sgprs: field("next_free_sgpr", "wavefront_sgpr_count", 0)?,
            vgprs,
            agprs,
            // On gfx10 these two are registers of their own.
            has_vcc: entry.has_all_sgprs || flag("reserve_vcc", "", true)?,
            has_flat_scratch: entry.has_all_sgprs || flag("reserve_flat_scratch", "", true)?,
            lds_bytes: field("group_segment_fixed_size", "workgroup_group_segment_byte_size", 0)?,
            scratch_bytes: field("private_segment_fixed_size", "workitem_private_segment_byte_size", 0)?
                .saturating_add(stack),
            user_sgprs: Some(user_sgprs),
            has_scratch_size: flag("user_sgpr_private_segment_size", "enable_sgpr_private_segment_size", false)?,
            user_sgpr_count: field("user_sgpr_count", "user_sgpr_count", 0)?.min(32),
            workgroup_ids: [workgroup_id('x')?, workgroup_id('y')?, workgroup_id('z')?],
            has_workgroup_info: flag("system_sgpr_workgroup_info", "enable_sgpr_workgroup_info", false)?,
            enables_scratch: flag(
                self.target.scratch().enabling_field(),
                "enable_sgpr_private_segment_wave_byte_offset",
                false,
            )?,
            last_axis: field("system_vgpr_workitem_id", "enable_vgpr_workitem_id", 0)?,
        })
    }
}

/// What PGM_RSRC1 declares for VGPRs and AGPRs together.
fn lane_registers(first_resources: u32, target: Target) -> u32 {
    (first_resources % 64 + 1) * u32::from(target.descriptor_granule(Bank::Vector))
}

/// The VGPRs and the AGPRs of a count. Unless it is said where the AGPRs begin, either may be as many.
fn split(count: u32, first_agpr: Option<u32>, target: Target) -> (u32, u32) {
    let (vgprs, agprs) = first_agpr.map_or((count, count), |first| (count.min(first), count.saturating_sub(first)));
    (vgprs.min(256), agprs.min(target.addressable(Bank::Accumulator).into()))
}

impl Descriptor {
    pub fn is_kernel(&self) -> bool {
        self.origin != Origin::Undeclared && !self.is_shader
    }

    fn with_registers(mut self, values: &[(Register, u32)]) -> Self {
        let target = self.target;
        self.origin = Origin::Registers;
        for &(register, value) in values {
            let bits = |first: u32, width: u32| value >> first & ((1 << width) - 1);
            if let Some(row) = HardwareStage::ALL.iter().find(|row| row.first_resources == register) {
                self.stage = Some(row.stage);
                (self.vgprs, self.agprs) = split(lane_registers(value, target), None, target);
                if !target.entry_state().has_all_sgprs {
                    self.sgprs = (bits(6, 4) + 1) * u32::from(target.descriptor_granule(Bank::Scalar));
                }
                // A graphics stage leaves its modes to the driver.
                let is_compute = row.stage == ShaderStage::Compute;
                self.mode =
                    if is_compute { Mode::new(bits(12, 8), bits(23, 1)) } else { Mode::new(Mode::DENORMALS, 0) };
            } else if register == HardwareStage::of(Convention::Kernel).second_resources() {
                self.enables_scratch = bits(0, 1) != 0;
                self.user_sgpr_count = bits(1, 5);
                self.workgroup_ids = [7, 8, 9].map(|bit| bits(bit, 1) != 0);
                self.has_workgroup_info = bits(10, 1) != 0;
                self.last_axis = bits(11, 2);
                self.lds_bytes = bits(15, 9) * target.lds_granule();
            } else if matches!(register, Register::COMPUTE_TMPRING_SIZE | Register::SPI_TMPRING_SIZE) {
                self.scratch_bytes =
                    bits(12, target.scratch().size_bits.into()) * target.scratch().wave_granule / target.wave_size();
                self.declares_scratch = self.scratch_bytes > 0;
            }
        }
        self.is_shader = !self.workgroup_ids[0];
        self
    }

    /// A kernel descriptor and Mesa's header hold the two resource registers and the enabled inputs in the same place.
    /// Their counts of registers are rounded up, so a function may use a few more than it asked for.
    fn with_record(mut self, origin: Origin, bytes: &[u8]) -> Fallible<Self> {
        let dword = |offset: usize| {
            let dword = bytes.get(offset..).and_then(<[u8]>::first_chunk);
            dword.copied().map(u32::from_le_bytes).ok_or("it is cut short")
        };
        let (first, second, properties) = (dword(48)?, dword(52)?, dword(56)?);
        let has = |bit: usize| properties >> bit & 1 != 0;
        let (lds, scratch, has_dynamic_stack) = if origin == Origin::Hsa { (0, 4, has(11)) } else { (64, 60, has(20)) };
        let wave32 = self.target.entry_state().has_wave_modes && has(10);
        self.target = self.target.with(Feature::Wave32, wave32).with(Feature::Wave64, !wave32);
        let stage = HardwareStage::of(Convention::Kernel);
        let descriptor = self.with_registers(&[(stage.first_resources, first), (stage.second_resources(), second)]);
        let has_offset = origin == Origin::Hsa && descriptor.target.has(Feature::UnifiedRegisters);
        let first_agpr = has_offset.then_some((dword(44)? % 64 + 1) * u32::from(AGPR_ALIGNMENT));
        let (vgprs, agprs) = split(lane_registers(first, descriptor.target), first_agpr, descriptor.target);
        let inputs = USER_INPUTS.into_iter().enumerate().filter(|&(bit, _)| has(bit));
        Ok(Self {
            origin,
            is_shader: false,
            stage: None,
            vgprs,
            agprs,
            lds_bytes: dword(lds)?,
            scratch_bytes: dword(scratch)?.saturating_add(if has_dynamic_stack { DYNAMIC_STACK_BYTES } else { 0 }),
            user_sgprs: Some(inputs.map(|(_, (input, _))| input).collect()),
            has_scratch_size: has(USER_INPUTS.len()),
            ..descriptor
        })
    }
}
