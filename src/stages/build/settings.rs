//! What a function's attributes, the module and the command line say about how it is compiled.

use super::{modes, refusal};
use crate::diagnostic::{Location, Result};
use crate::forms::ir::{self, Attributes, CallingConvention};
use crate::target::LARGEST_WORKGROUP;
use crate::target::{Convention, Gpu, Interface, Linkage, Os, ShaderStage, Target, Visibility};

/// The user's choices, which override what the module says.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choices<'a> {
    pub gpu: Option<&'a str>,
    pub triple: Option<&'a str>,
    /// Such as `+wavefrontsize64,-xnack`.
    pub features: &'a str,
}

/// The target of `function`, or without one, of the module as a whole.
pub fn target_of(module: &ir::Module, function: Option<&ir::Function>, choices: Choices) -> Result<Target> {
    let location = function.map_or(Location::NONE, |function| function.symbol.location);
    let attribute = |key| function.and_then(|function| function.attributes.get(key));
    let (triple, os) = match (choices.triple, &module.triple) {
        (Some(triple), _) => (triple, Os::from_triple(triple)?),
        (None, Some((triple, location))) if !triple.is_empty() => {
            (&**triple, Os::from_triple(triple).map_err(|error| error.or_at(*location))?)
        }
        _ => (Os::None.triple(), Os::None),
    };
    let own_gpu = attribute("target-cpu").filter(|name| !matches!(*name, "" | "generic" | "generic-hsa"));
    let target = match choices.gpu {
        // The user's GPU overrides the one in the module's own triple.
        Some(gpu) => Target::from_names(gpu, choices.triple.unwrap_or(os.triple()))?,
        None => Target::from_names(&Gpu::name_for(own_gpu, triple), triple).map_err(|error| error.or_at(location))?,
    };
    let own_features = attribute("target-features").unwrap_or_default();
    let target = target.with_attribute(own_features).map_err(|error| error.or_at(location))?;
    modes::with_other_features(target.with_switches(choices.features)?, [own_features, choices.features])
        .and_then(|target| function.map_or(Ok(target), |function| modes::with_float_modes(target, function)))
        .map_err(|error| error.or_at(location))
}

/// The number at `place` in an attribute such as `"amdgpu-waves-per-eu"="2,4"`.
pub fn number<T: TryFrom<u64>>(attributes: &Attributes, key: &str, place: usize) -> Result<Option<T>> {
    let Some(text) = attributes.get(key).and_then(|value| value.split(',').nth(place)).map(str::trim) else {
        return Ok(None);
    };
    let number = text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16));
    let number = number.ok().and_then(|number| T::try_from(number).ok());
    number.map(Some).ok_or_else(|| refusal(format!("the attribute \"{key}\" cannot be `{}`", text.escape_debug())))
}

/// All of the interface that does not depend on the code.
pub fn interface_of(function: &ir::Function, target: Target) -> Result<Interface> {
    let (symbol, attributes) = (&function.symbol, &function.attributes);
    if function.is_variadic() && function.convention.is_entry() {
        return Err(refusal("an entry point cannot have a variable number of arguments"));
    }
    let buffer_align = number::<u32>(attributes, "wavesel-buffer-align", 0)?;
    if buffer_align.is_some_and(|align| !align.is_power_of_two()) {
        return Err(refusal("the attribute \"wavesel-buffer-align\" must be a power of two"));
    }
    let convention = convention(function.convention);
    let workgroup_limit = workgroup_limit(function, convention, target)?;
    let least = attributes.number_at("amdgpu-flat-work-group-size", 0).filter(|&least| least <= workgroup_limit.into());
    Ok(Interface {
        name: symbol.name.as_str().into(),
        location: symbol.location,
        linkage: match symbol.linkage {
            _ if symbol.is_local() => Linkage::Internal,
            ir::Linkage::External => Linkage::External,
            _ => Linkage::Weak,
        },
        visibility: match symbol.visibility {
            ir::Visibility::Default => Visibility::Default,
            ir::Visibility::Hidden => Visibility::Hidden,
            ir::Visibility::Protected => Visibility::Protected,
        },
        convention,
        code_align_log2: number::<u64>(attributes, ir::CODE_ALIGN, 0)?.map_or(0, |bytes| bytes.max(1).ilog2().min(32)),
        frame_align: 4,
        workgroup_limit,
        least_workgroup: function.required_workgroup_size.map_or(least.unwrap_or(1).max(1) as u32, |_| workgroup_limit),
        required_workgroup: function.required_workgroup_size,
        uniform_workgroups: attributes.get("uniform-work-group-size").is_some_and(|value| value != "false"),
        sgpr_limit: number(attributes, "amdgpu-num-sgpr", 0)?.filter(|&limit| limit > 0),
        vgpr_limit: number(attributes, "amdgpu-num-vgpr", 0)?.filter(|&limit| limit > 0),
        least_waves: number(attributes, "amdgpu-waves-per-eu", 0)?.filter(|&waves| waves > 0),
        buffer_align,
        assumed_stack_bytes: number(attributes, "wavesel-stack-size", 0)?,
        may_skip_export: convention == Convention::Shader(ShaderStage::Pixel)
            && number::<u32>(attributes, "amdgpu-color-export", 0)? == Some(0)
            && number::<u32>(attributes, "amdgpu-depth-export", 0)?.unwrap_or(0) == 0,
        gds_bytes: number::<u16>(attributes, "amdgpu-gds-size", 0)?.unwrap_or(0).into(),
        shrink_sbuffer: attributes.get("amdgpu-shrink-buggy-sbuffer-opcodes").is_some_and(|value| value != "false"),
        ..Interface::default()
    })
}

fn workgroup_limit(function: &ir::Function, convention: Convention, target: Target) -> Result<u32> {
    if let Some(size) = function.required_workgroup_size {
        let total = size.into_iter().fold(1, u32::saturating_mul);
        let too_large = || refusal(format!("the required workgroup size is past the limit of {LARGEST_WORKGROUP}"));
        return (total <= LARGEST_WORKGROUP).then_some(total).ok_or_else(too_large);
    }
    let is_graphics = matches!(convention, Convention::Shader(stage) if stage != ShaderStage::Compute);
    let stated = number(&function.attributes, "amdgpu-flat-work-group-size", 1)?;
    let default = if is_graphics { target.wave_size() } else { LARGEST_WORKGROUP };
    Ok(stated.filter(|size| (1..=LARGEST_WORKGROUP).contains(size)).unwrap_or(default))
}

pub fn convention(convention: CallingConvention) -> Convention {
    Convention::Shader(match convention {
        CallingConvention::C | CallingConvention::Fast | CallingConvention::Cold => return Convention::Callable,
        CallingConvention::Gfx => return Convention::GraphicsCallable,
        CallingConvention::Kernel => return Convention::Kernel,
        CallingConvention::Vertex => ShaderStage::Vertex,
        CallingConvention::Geometry => ShaderStage::Geometry,
        CallingConvention::Pixel => ShaderStage::Pixel,
        CallingConvention::Compute => ShaderStage::Compute,
        CallingConvention::Hull => ShaderStage::Hull,
        CallingConvention::Export => ShaderStage::Export,
        CallingConvention::Local => ShaderStage::Local,
    })
}
