//! The code object's metadata, from which a runtime learns where a kernel's arguments go.

use rmpv::Value;
use yaml_rust2::{Yaml, YamlLoader};

use crate::emulator::Fallible;
use crate::target::{HardwareStage, ShaderStage};

/// The most bytes of arguments.
const SEGMENT_LIMIT: i64 = 1 << 24;
/// How far a line may be indented. The YAML reader recurses on that.
const INDENT_LIMIT: usize = 200;

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Option<String>,
    pub offset: usize,
    pub bytes: usize,
    /// The `.value_kind`.
    pub kind: String,
    /// The alignment of what a pointer into LDS points at.
    pub pointee_align: u32,
}

#[derive(Clone, Debug)]
pub struct KernelMetadata {
    /// The explicit ones, then the hidden ones.
    pub parameters: Vec<Parameter>,
    pub segment_bytes: usize,
    pub workgroup_limit: Option<u32>,
    pub required_workgroup: Option<Vec<u32>>,
}

#[derive(Clone, Copy, Debug)]
pub struct PalShader {
    pub stage: ShaderStage,
    pub has_scratch: bool,
}

/// By the kernel's symbol.
pub fn kernels(document: &Yaml) -> Fallible<Vec<(String, KernelMetadata)>> {
    items(&document["amdhsa.kernels"]).iter().map(kernel).collect()
}

/// The shaders that PAL's metadata names.
pub fn stages(root: &Yaml) -> Vec<(String, PalShader)> {
    let stages = &root["amdpal.pipelines"][0][".hardware_stages"];
    let shader = |row: &HardwareStage| {
        let map = &stages[row.key];
        let has_scratch = count(&map[".scratch_memory_size"]).is_some_and(|bytes| bytes > 0);
        Some((map[".entry_point_symbol"].as_str()?.into(), PalShader { stage: row.stage, has_scratch }))
    };
    HardwareStage::ALL.iter().filter_map(shader).collect()
}

/// The documents of assembly text.
pub fn load(document: &str) -> Fallible<Vec<Yaml>> {
    if document.lines().any(|line| line.len() - line.trim_start_matches([' ', '-', '?']).len() > INDENT_LIMIT) {
        return Err(format!("the metadata is indented past the limit of {INDENT_LIMIT} columns"));
    }
    YamlLoader::load_from_str(document).map_err(|error| format!("the metadata is not YAML: {error}"))
}

/// The document of an object file's note, which is MessagePack.
pub fn unpack(mut bytes: &[u8]) -> Fallible<Yaml> {
    fn convert(value: Value) -> Yaml {
        match value {
            Value::Integer(number) => number.as_i64().map_or(Yaml::BadValue, Yaml::Integer),
            Value::String(text) => text.into_str().map_or(Yaml::BadValue, Yaml::String),
            Value::Array(items) => Yaml::Array(items.into_iter().map(convert).collect()),
            Value::Map(entries) => {
                Yaml::Hash(entries.into_iter().map(|(key, it)| (convert(key), convert(it))).collect())
            }
            _ => Yaml::Null,
        }
    }
    let value = rmpv::decode::read_value_with_max_depth(&mut bytes, INDENT_LIMIT);
    value.map(convert).map_err(|error| format!("the metadata is not MessagePack: {error}"))
}

fn items(list: &Yaml) -> &[Yaml] {
    list.as_vec().map_or(&[], Vec::as_slice)
}

fn count(value: &Yaml) -> Option<u32> {
    value.as_i64().filter(|value| (0..=SEGMENT_LIMIT).contains(value)).map(|value| value as u32)
}

fn size(map: &Yaml, key: &str) -> Fallible<usize> {
    let size = count(&map[key]).map(|size| size as usize);
    size.ok_or_else(|| format!("in the metadata, a `{key}` is missing or past the limit of {SEGMENT_LIMIT}"))
}

fn kernel(map: &Yaml) -> Fallible<(String, KernelMetadata)> {
    let symbol = map[".symbol"].as_str().ok_or("in the metadata, a kernel has no `.symbol`")?;
    let metadata = KernelMetadata {
        parameters: items(&map[".args"]).iter().map(parameter).collect::<Fallible<_>>()?,
        segment_bytes: size(map, ".kernarg_segment_size")?,
        workgroup_limit: count(&map[".max_flat_workgroup_size"]),
        required_workgroup: map[".reqd_workgroup_size"].as_vec().map(|sizes| sizes.iter().filter_map(count).collect()),
    };
    Ok((symbol.strip_suffix(".kd").unwrap_or(symbol).into(), metadata))
}

fn parameter(map: &Yaml) -> Fallible<Parameter> {
    Ok(Parameter {
        name: map[".name"].as_str().map(str::to_owned),
        offset: size(map, ".offset")?,
        bytes: size(map, ".size")?,
        kind: map[".value_kind"].as_str().ok_or("in the metadata, an argument has no `.value_kind`")?.into(),
        pointee_align: count(&map[".pointee_align"]).unwrap_or(1),
    })
}
