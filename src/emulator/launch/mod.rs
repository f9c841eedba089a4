//! The launch file: which function to run, on what, and what it should leave. docs/running.md describes the format.

mod data;
mod effects;
mod outcome;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::invention::Invention;
use super::{Error, Fallible, without_mark};
use crate::Statistics;
use crate::target::Physical;
pub use data::{Data, Element, little_endian};
use data::{Tolerance, whole};
pub use effects::Effects;
pub use outcome::{Outcome, Output};

/// One run of a kernel, a shader or a callable function.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a launch: an object with at least a \"kernel\"")]
pub struct Launch {
    pub(crate) name: Option<String>,
    #[serde(alias = "function")]
    pub(crate) kernel: String,
    /// In work-items.
    #[serde(default, deserialize_with = "whole")]
    pub(crate) grid: Option<Vec<u32>>,
    #[serde(default, deserialize_with = "whole")]
    pub(crate) block: Option<Vec<u32>>,
    #[serde(default, deserialize_with = "whole")]
    pub(crate) offset: Vec<u64>,
    #[serde(default)]
    pub(crate) args: Vec<Argument>,
    /// Bytes of dynamic LDS, after those that the kernel declares.
    #[serde(default, deserialize_with = "whole")]
    pub(crate) lds: u32,
    /// By the first register that each fills. A launch that has them starts one wave, and is no dispatch.
    pub(crate) inputs: Option<BTreeMap<String, Input>>,
    /// P0, P10 and P20 of each channel that is interpolated, as in `attr0.x`.
    #[serde(default)]
    pub(crate) attributes: BTreeMap<String, [f32; 3]>,
    /// For a kernel without a descriptor, which user SGPRs it has.
    pub(crate) user_sgprs: Option<Vec<String>>,
    /// For a function whose assembly does not state it.
    pub(crate) f32_denormals: Option<bool>,
    /// The most steps of one workgroup: scalar instructions, and lanes of vector instructions.
    #[serde(default, deserialize_with = "whole")]
    pub(crate) steps: Option<u64>,
    #[serde(default)]
    pub(crate) expect: Vec<Expectation>,
    /// The seed of all that the launch does not give.
    #[serde(default, deserialize_with = "whole")]
    pub(crate) invent: Option<Invention>,
    /// The register of each dword of the function's result, and how many of its bits count. Assembly does not tell.
    #[serde(skip)]
    pub(crate) results: Option<Vec<(Physical, u8)>>,
}

impl Launch {
    /// Reads a launch file: a JSON list of launches.
    pub fn read_all(json: &str) -> Result<Vec<Self>, Error> {
        let launches: Vec<Self> =
            serde_json::from_str(without_mark(json)).map_err(|error| Error(explain(&error, json)))?;
        for launch in &launches {
            for expectation in &launch.expect {
                launch.expected(expectation).map_err(|why| Error(format!("launch `{}`: {why}", launch.name())))?;
            }
        }
        Ok(launches)
    }

    /// A launch that invents all its inputs from a seed, as the key `invent` does.
    pub fn invented(function: &str, seed: u64) -> Self {
        let name = Some(format!("{function}, seed {seed}"));
        Self { name, kernel: function.into(), invent: Some(Invention(seed)), ..Self::default() }
    }

    /// Tells which registers hold the function's result, if it is among those that a compilation has reported. They
    /// then count as effects.
    pub fn find_results(&mut self, compiled: &[Statistics]) {
        if let Some(found) = compiled.iter().find(|it| it.function == self.kernel) {
            self.results = Some(found.results.clone());
        }
    }

    /// Replaces the contents of an argument that is a buffer or a value, which spares spelling them as JSON.
    pub fn fill(&mut self, argument: usize, bytes: Vec<u8>) -> Result<(), Error> {
        match self.args.get_mut(argument) {
            Some(Argument::Buffer(data) | Argument::Value(data))
                if bytes.len().is_multiple_of(data.element.bytes()) =>
            {
                data.bytes = bytes;
                Ok(())
            }
            _ => Err(Error(format!("argument {argument} cannot hold {}", tablegen_lite::count(bytes.len(), "byte")))),
        }
    }

    /// Its own name, or else its function's.
    pub fn name(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.kernel)
    }

    /// The function that it runs.
    pub fn function(&self) -> &str {
        &self.kernel
    }

    /// Whether it dispatches a kernel. Otherwise it starts one wave of a shader or a function, or invents its inputs
    /// and runs whatever the function is.
    pub fn is_dispatch(&self) -> bool {
        self.inputs.is_none() && self.invent.is_none()
    }

    pub(crate) fn buffer(&self, index: usize) -> Fallible<&Data> {
        match self.args.get(index) {
            Some(Argument::Buffer(data)) => Ok(data),
            _ => Err(format!("argument {index} is not a buffer")),
        }
    }

    /// The bits that an expectation asks for, with `None` for any.
    fn expected(&self, expectation: &Expectation) -> Fallible<Vec<Option<u64>>> {
        let element = match (expectation.arg, &expectation.output, expectation.element) {
            (Some(index), None, None) => self.buffer(index)?.element,
            (None, Some(_), Some(element)) => element,
            _ => return Err("an expectation has either an \"arg\", or an \"output\" and a \"type\"".into()),
        };
        let values = expectation.values.iter().flatten();
        values.map(|value| (!value.is_null()).then(|| element.read(value)).transpose()).collect()
    }
}

fn explain(error: &serde_json::Error, json: &str) -> String {
    if error.is_data() {
        return error.to_string();
    }
    let line = json.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let is_special = line.contains("NaN") || line.contains("Infinity");
    format!(
        "the file is not JSON: {error}{}",
        if is_special { r#"; write "nan", "inf" and "-inf" in quotes"# } else { "" }
    )
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "ArgumentFields")]
pub enum Argument {
    Value(Data),
    Buffer(Data),
    /// So many bytes of LDS.
    Local(u32),
    Null,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an argument: an object")]
struct ArgumentFields {
    #[serde(rename = "type")]
    element: Option<Element>,
    value: Option<Value>,
    buffer: Option<Value>,
    #[serde(default, deserialize_with = "whole")]
    local: Option<u32>,
    #[serde(default)]
    null: bool,
}

impl TryFrom<ArgumentFields> for Argument {
    type Error = String;

    fn try_from(fields: ArgumentFields) -> Fallible<Self> {
        match (fields.element, fields.value, fields.buffer, fields.local, fields.null) {
            (Some(element), Some(value), None, None, false) => Data::read(element, &value).map(Self::Value),
            (Some(element), None, Some(buffer), None, false) => Data::read(element, &buffer).map(Self::Buffer),
            (_, None, None, Some(bytes), false) => Ok(Self::Local(bytes)),
            (_, None, None, None, true) => Ok(Self::Null),
            _ => {
                Err(r#"an argument is {"type", "value"}, {"type", "buffer"}, {"local": bytes} or {"null": true}"#
                    .into())
            }
        }
    }
}

/// What some consecutive registers hold when a shader or function starts.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "InputFields")]
pub enum Input {
    /// The same in each lane.
    Value(Data),
    /// An element for each lane.
    Lanes(Data),
    /// Of the buffer that is this argument.
    Address(usize),
    Descriptor {
        buffer: usize,
        stride: u16,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an input: an object")]
struct InputFields {
    #[serde(rename = "type")]
    element: Option<Element>,
    value: Option<Value>,
    lanes: Option<Value>,
    #[serde(default, deserialize_with = "whole")]
    address: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    descriptor: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    stride: u16,
}

impl TryFrom<InputFields> for Input {
    type Error = String;

    fn try_from(fields: InputFields) -> Fallible<Self> {
        match (fields.element, fields.value, fields.lanes, fields.address, fields.descriptor) {
            (Some(element), Some(value), None, None, None) => Data::read(element, &value).map(Self::Value),
            (Some(element), None, Some(lanes), None, None) => Data::read(element, &lanes).map(Self::Lanes),
            (None, None, None, Some(buffer), None) => Ok(Self::Address(buffer)),
            (None, None, None, None, Some(buffer)) => Ok(Self::Descriptor { buffer, stride: fields.stride }),
            _ => {
                Err(r#"an input is {"type", "value"}, {"type", "lanes"}, {"address": arg} or {"descriptor": arg}"#
                    .into())
            }
        }
    }
}

/// What a buffer, a register or a channel of an export should hold at the end.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an expectation: an object")]
pub struct Expectation {
    #[serde(default, deserialize_with = "whole")]
    arg: Option<usize>,
    pub output: Option<String>,
    #[serde(rename = "type")]
    pub element: Option<Element>,
    /// Without them the output is only shown.
    #[serde(alias = "buffer")]
    values: Option<Vec<Value>>,
    #[serde(default)]
    tolerance: f64,
    #[serde(default)]
    ulp: f64,
}

impl Expectation {
    fn tolerance(&self) -> Tolerance {
        Tolerance { absolute: self.tolerance, ulp: self.ulp }
    }
}
