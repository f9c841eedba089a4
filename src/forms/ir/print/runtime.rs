//! Prints the module's metadata for runtimes and drivers.

use std::fmt::{self, Display, Formatter};

use super::{commas, quoted};
use crate::forms::ir::{PalMetadata, RuntimeMetadata};

impl Display for RuntimeMetadata {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut count = 0;
        // Named metadata can hold only numbered nodes.
        let mut named = |name: &str, nodes: &[String]| {
            let numbers = count..count + nodes.len();
            count = numbers.end;
            writeln!(out, "!{name} = !{{{}}}", commas(numbers.clone().map(|number| format!("!{number}"))))?;
            numbers.zip(nodes).try_for_each(|(number, node)| writeln!(out, "!{number} = !{{{node}}}"))
        };
        let string = |bytes: &[u8]| format!("!{}", quoted(bytes));
        if let Some((version, _)) = self.code_object_version {
            named("llvm.module.flags", &[format!("i32 1, !\"amdhsa_code_object_version\", i32 {version}")])?;
        }
        if let Some([major, minor]) = self.opencl_version {
            named("opencl.ocl.version", &[format!("i32 {major}, i32 {minor}")])?;
        }
        if let Some(formats) = &self.printf_formats {
            named("llvm.printf.fmts", &formats.iter().map(|format| string(format.as_bytes())).collect::<Vec<_>>())?;
        }
        match &self.pal {
            Some(PalMetadata::MessagePack(bytes, _)) => named("amdgpu.pal.metadata.msgpack", &[string(bytes)]),
            Some(PalMetadata::Registers(registers)) => {
                let pairs = registers.iter().map(|(register, value)| format!("i32 {register}, i32 {value}"));
                named("amdgpu.pal.metadata", &[commas(pairs).to_string()])
            }
            None => Ok(()),
        }
    }
}
