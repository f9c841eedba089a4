//! PAL's description of a pipeline. The front end supplies most of it, and each function adds what its code needs.
//!
//! Up to version 2 that is bits of registers, which are merged with the front end's. From version 3 it is named keys.

use std::collections::BTreeMap;

use rmpv::Value;

use super::Document;
use super::tree::{self, Map, entries, slot};
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::PalMetadata;
use crate::stages::print::Program;
use crate::target::{Convention, Feature, HardwareStage, Register, ShaderStage};

/// How deep the decoder may go. It counts two for each list or map.
const DEPTH_LIMIT: usize = 128;

/// The versions from which registers give way to keys, and from which a stage has no `.entry_point`.
const NAMED_KEYS: [u64; 2] = [3, 0];
const NO_ENTRY_POINT: [u64; 2] = [3, 6];

/// In the older form, the numbers under which the first stage's resources stand. Those of the others follow.
const USED_VGPRS: u32 = 0x1000_0021;
const USED_SGPRS: u32 = 0x1000_0028;
const SCRATCH_SIZE: u32 = 0x1000_0044;

/// The bits of SPI_PS_INPUT_ENA and SPI_PS_INPUT_ADDR.
const PIXEL_INPUTS: [&str; 16] = [
    ".persp_sample_ena",
    ".persp_center_ena",
    ".persp_centroid_ena",
    ".persp_pull_model_ena",
    ".linear_sample_ena",
    ".linear_center_ena",
    ".linear_centroid_ena",
    ".line_stipple_tex_ena",
    ".pos_x_float_ena",
    ".pos_y_float_ena",
    ".pos_z_float_ena",
    ".pos_w_float_ena",
    ".front_face_ena",
    ".ancillary_ena",
    ".sample_coverage_ena",
    ".pos_fixed_pt_ena",
];

/// A shader, a kernel, or an `amdgpu_gfx` function, which counts towards the compute stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    name: Box<str>,
    convention: Convention,
    sgprs: u32,
    vgprs: u32,
    scratch_bytes: u32,
    lds_bytes: u32,
    /// In whole granules.
    allocated_lds_bytes: u32,
    registers: Vec<(Register, u32)>,
    /// The keys that take the place of the resource registers.
    modes: Map,
}

impl Function {
    pub fn of(program: &Program) -> Self {
        let Program { interface, target, ref summary, .. } = *program;
        let is_entry = interface.convention.is_entry();
        let mut modes = Map::default();
        modes.add(".forward_progress", target.entry_state().has_wave_modes);
        modes.add(".ieee_mode", target.has(Feature::Ieee));
        modes.add(".mem_ordered", target.entry_state().has_wave_modes);
        modes.add(".wgp_mode", program.spans_units());
        if is_entry {
            modes.add(".debug_mode", false);
            modes.add(".scratch_en", summary.scratch_bytes > 0);
        }
        if program.stage().stage == ShaderStage::Compute {
            modes.add(".excp_en", 0);
            modes.add(".trap_present", false);
        }
        Self {
            name: interface.name.clone(),
            convention: interface.convention,
            sgprs: summary.sgprs.max(is_entry.into()).into(),
            vgprs: summary.lane_registers.into(),
            scratch_bytes: if is_entry {
                summary.scratch_bytes.next_multiple_of(16)
            } else {
                interface.frame_bytes.next_multiple_of(4)
            },
            lds_bytes: summary.lds_bytes,
            allocated_lds_bytes: program.lds_blocks() * target.lds_granule(),
            registers: program.pal_registers(),
            modes,
        }
    }

    fn stage(&self) -> &'static HardwareStage {
        HardwareStage::of(self.convention)
    }
}

pub fn document(given: Option<&PalMetadata>, functions: &[Function]) -> Result<Document> {
    // A pipeline has one shader of each stage, so the last of a stage in the file is the one described.
    let (shaders, callable): (Vec<_>, Vec<_>) = functions.iter().partition(|it| it.convention.is_entry());
    let shaders: BTreeMap<_, _> = shaders.into_iter().map(|shader| (shader.stage().key, shader)).collect();
    // A shader's own modes come last, and prevail.
    let functions: Vec<&Function> = callable.into_iter().chain(shaders.into_values()).collect();
    let (mut root, location) = match given {
        Some(PalMetadata::Registers(given)) => return Ok(Document::PalRegisters(register_list(given, &functions))),
        Some(PalMetadata::MessagePack(bytes, location)) => (decode(bytes, *location)?, *location),
        None => (Value::Nil, Location::NONE),
    };
    add_functions(&mut root, &functions).ok_or_else(|| invalid(location, "does not have the shape of a pipeline"))?;
    tree::sort(&mut root);
    Ok(Document::Pal(root))
}

fn invalid(location: Location, fault: &str) -> Error {
    Error::new(location, format!("`!amdgpu.pal.metadata.msgpack` {fault}"))
}

fn decode(mut bytes: &[u8], location: Location) -> Result<Value> {
    if bytes.is_empty() {
        return Ok(Value::Nil);
    }
    let root = rmpv::decode::read_value_with_max_depth(&mut bytes, DEPTH_LIMIT)
        .map_err(|error| invalid(location, &format!("cannot be read as MessagePack: {error}")))?;
    if !is_text(&root) {
        return Err(invalid(location, "holds binary data, or a key that is no number or string; neither is supported"));
    }
    Ok(root)
}

/// Whether assembly can spell the value.
fn is_text(value: &Value) -> bool {
    match value {
        Value::Binary(_) | Value::Ext(..) => false,
        Value::String(string) => string.is_str(),
        Value::Array(items) => items.iter().all(is_text),
        Value::Map(entries) => entries.iter().all(|(key, value)| (key.is_str() || key.is_u64()) && is_text(value)),
        _ => true,
    }
}

/// The older form of the metadata.
fn register_list(given: &[(u32, u32)], functions: &[&Function]) -> Vec<(u32, u32)> {
    let mut values = BTreeMap::<u32, u32>::new();
    let mut add = |(number, value): (u32, u32)| *values.entry(number).or_default() |= value;
    given.iter().copied().for_each(&mut add);
    for function in functions {
        function.registers.iter().for_each(|&(Register(address), value)| add((address / 4, value)));
        if function.convention.is_entry() {
            let stage = HardwareStage::number(function.convention) as u32;
            add((USED_VGPRS + stage, function.vgprs));
            add((USED_SGPRS + stage, function.sgprs));
            add((SCRATCH_SIZE + stage, function.scratch_bytes));
        }
    }
    values.into_iter().collect()
}

/// `None` if the front end has put something else where a map or a number belongs.
fn add_functions(root: &mut Value, functions: &[&Function]) -> Option<()> {
    let version = [0, 1].map(|place| root["amdpal.version"][place].as_u64().unwrap_or(0));
    let pipeline = first_item(slot(root, "amdpal.pipelines")?)?;
    entries(slot(pipeline, ".registers")?)?;
    for function in functions {
        if function.convention.is_entry() {
            add_shader(stage_of(pipeline, function)?, function, version)?;
        } else {
            add_callable(entries(slot(pipeline, ".shader_functions")?)?, function);
        }
        if version >= NAMED_KEYS {
            add_keys(pipeline, function)?;
            continue;
        }
        for &(Register(address), bits) in &function.registers {
            update(slot(slot(pipeline, ".registers")?, address / 4)?, |old| old | u64::from(bits))?;
        }
    }
    merge_callables(pipeline)
}

fn first_item(list: &mut Value) -> Option<&mut Value> {
    if list.is_nil() || list.as_array().is_some_and(Vec::is_empty) {
        *list = Value::Array(vec![Value::Nil]);
    }
    if let Value::Array(items) = list { items.first_mut() } else { None }
}

fn stage_of<'a>(pipeline: &'a mut Value, function: &Function) -> Option<&'a mut Value> {
    slot(slot(pipeline, ".hardware_stages")?, function.stage().key)
}

fn set(map: &mut Value, key: impl Into<Value>, value: impl Into<Value>) -> Option<()> {
    slot(map, key).map(|slot| *slot = value.into())
}

/// Changes a number, which starts as zero.
fn update(number: &mut Value, change: impl FnOnce(u64) -> u64) -> Option<()> {
    *number = change(if number.is_nil() { 0 } else { number.as_u64()? }).into();
    Some(())
}

fn add_shader(stage: &mut Value, shader: &Function, version: [u64; 2]) -> Option<()> {
    if version < NO_ENTRY_POINT {
        set(stage, ".entry_point", format!("_amdgpu_{}_main", shader.stage().key.trim_start_matches('.')))?;
    }
    set(stage, ".entry_point_symbol", &*shader.name)?;
    set(stage, ".scratch_memory_size", shader.scratch_bytes)?;
    set(stage, ".sgpr_count", shader.sgprs)?;
    set(stage, ".vgpr_count", shader.vgprs)
}

/// A library may have many functions, so none looks for the front end's entry: [`merge_callables`] joins the two.
fn add_callable(described: &mut Vec<(Value, Value)>, function: &Function) {
    let mut map = Map::default();
    map.add(".backend_stack_size", function.scratch_bytes);
    map.add(".lds_size", function.lds_bytes);
    map.add(".sgpr_count", function.sgprs);
    map.add(".stack_frame_size_in_bytes", function.scratch_bytes);
    map.add(".vgpr_count", function.vgprs);
    described.push(((*function.name).into(), map.into()));
}

fn merge_callables(pipeline: &mut Value) -> Option<()> {
    if pipeline[".shader_functions"].is_nil() {
        return Some(());
    }
    let described = entries(slot(pipeline, ".shader_functions")?)?;
    described.sort_by(|left, right| left.0.as_str().cmp(&right.0.as_str()));
    described.dedup_by(|later, earlier| match (&mut later.1, &mut earlier.1) {
        (Value::Map(added), Value::Map(given)) if later.0 == earlier.0 => {
            given.append(added);
            true
        }
        _ => false,
    });
    Some(())
}

/// What version 3 has in place of registers.
fn add_keys(pipeline: &mut Value, function: &Function) -> Option<()> {
    let stage = stage_of(pipeline, function)?;
    for (key, value) in function.modes.0.iter().cloned() {
        set(stage, key, value)?;
    }
    update(slot(stage, ".lds_size")?, |old| old.max(function.allocated_lds_bytes.into()))?;
    for &(register, bits) in &function.registers {
        let key = match register {
            Register::SPI_PS_INPUT_ENA => ".spi_ps_input_ena",
            Register::SPI_PS_INPUT_ADDR => ".spi_ps_input_addr",
            _ => continue,
        };
        let inputs = slot(slot(pipeline, ".graphics_registers")?, key)?;
        for (bit, name) in PIXEL_INPUTS.into_iter().enumerate() {
            set(inputs, name, bits >> bit & 1 != 0)?;
        }
    }
    if function.stage().stage == ShaderStage::Pixel {
        set(slot(pipeline, ".graphics_registers")?, ".ps_extra_lds_size", function.allocated_lds_bytes)?;
    }
    Some(())
}
