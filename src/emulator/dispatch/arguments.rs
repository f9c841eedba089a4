//! Lays out a kernel's argument segment: from the metadata, or without any from the launch's own types.

use super::Buffers;
use super::grid::Grid;
use crate::emulator::Fallible;
use crate::emulator::launch::{Argument, Launch};
use crate::emulator::machine::{PRIVATE_APERTURE, SHARED_APERTURE, grow};
use crate::emulator::reader::{KernelMetadata, Origin, Parameter};

/// Without an operating system, the counts of workgroups, the grid and the block come before the arguments.
const BARE_HEADER_BYTES: usize = 36;
const IMPLICIT_BYTES: usize = 256;
/// The size of invented arguments that no metadata describes.
const UNKNOWN_BYTES: usize = 4096;
/// Where the first invented pointer leads. The next ones are 4 GiB apart.
const INVENTED_BUFFERS: u64 = 0x0010_0000_0000;

// The kinds of explicit arguments that a launch can give.
const VALUE: &str = "by_value";
const BUFFER: &str = "global_buffer";
const LOCAL: &str = "dynamic_shared_pointer";
/// OpenCL's objects, for which a launch gives a buffer or a value.
const OPAQUE: [&str; 4] = ["image", "sampler", "queue", "pipe"];

/// What the segment is filled from.
pub struct Sources<'a> {
    pub launch: &'a Launch,
    pub buffers: &'a Buffers,
    pub grid: &'a Grid,
    pub queue: u64,
    pub origin: Origin,
}

/// An implicit argument: its kind, its usual place and size, and its value.
type Hidden = (String, usize, usize, u64);

impl Sources<'_> {
    /// The segment. LDS for the launch's local arguments is added to `lds_bytes`.
    pub fn segment(&self, metadata: Option<&KernelMetadata>, lds_bytes: &mut u32) -> Fallible<Vec<u8>> {
        let invention = self.launch.invent.filter(|_| self.launch.args.is_empty());
        let inferred;
        let metadata = match metadata {
            Some(metadata) => metadata,
            None => {
                inferred = match invention {
                    Some(_) => {
                        KernelMetadata { parameters: Vec::new(), segment_bytes: UNKNOWN_BYTES, ..self.infer_layout() }
                    }
                    None => self.infer_layout(),
                };
                &inferred
            }
        };
        let (hidden, explicit): (Vec<_>, Vec<_>) =
            metadata.parameters.iter().partition(|it| it.kind.starts_with("hidden_"));
        if explicit.len() != self.launch.args.len() && invention.is_none() {
            let (kernel, takes) = (&self.launch.kernel, tablegen_lite::count(explicit.len(), "argument"));
            return Err(format!("`{kernel}` takes {takes}, but the launch gives {}", self.launch.args.len()));
        }
        let end = metadata.parameters.iter().map(|it| it.offset + it.bytes).fold(metadata.segment_bytes, usize::max);
        let mut segment = Vec::new();
        grow(&mut segment, end.max(1).next_multiple_of(64));
        if let Some(invention) = invention {
            segment =
                (0..segment.len() / 4).flat_map(|dword| invention.word(("argument", dword)).to_le_bytes()).collect();
        }
        let mut put = |parameter: &Parameter, bytes: &[u8]| {
            segment[parameter.offset..][..parameter.bytes].iter_mut().zip(bytes).for_each(|(slot, &byte)| *slot = byte);
        };
        let fixed_lds = *lds_bytes;
        for (index, parameter) in explicit.into_iter().enumerate() {
            match (invention, parameter.kind.as_str()) {
                (None, _) => put(parameter, &self.explicit(index, parameter, lds_bytes)?),
                (_, VALUE) => {}
                (_, LOCAL) => put(parameter, &((index as u32 + 1) << 16).to_le_bytes()),
                _ => put(parameter, &(INVENTED_BUFFERS + ((index as u64) << 32)).to_le_bytes()),
            }
        }
        *lds_bytes = lds_bytes.saturating_add(self.launch.lds);
        let values = self.hidden(*lds_bytes - fixed_lds);
        for parameter in hidden {
            put(parameter, &values.iter().find(|it| it.0 == parameter.kind).map_or(0, |it| it.3).to_le_bytes());
        }
        if self.origin == Origin::Registers {
            let header = [self.grid.workgroup_counts(), self.grid.size, self.grid.block];
            segment.splice(..BARE_HEADER_BYTES, header.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
        }
        Ok(segment)
    }

    fn explicit(&self, index: usize, parameter: &Parameter, lds_bytes: &mut u32) -> Fallible<Vec<u8>> {
        let name = parameter.name.as_ref().map(|name| format!(" (`{name}`)")).unwrap_or_default();
        let argument = &self.launch.args[index];
        let is_opaque = OPAQUE.contains(&parameter.kind.as_str()) && kind_of(argument) != LOCAL;
        let address = match (argument, if is_opaque { kind_of(argument) } else { parameter.kind.as_str() }) {
            // A vector of three takes the room of four.
            (Argument::Value(data), VALUE) => {
                let is_padded = data.values().len() == 3 && 4 * data.element.bytes() == parameter.bytes;
                if data.bytes.len() == parameter.bytes || is_padded {
                    return Ok(data.bytes.clone());
                }
                let (has, given) = (tablegen_lite::count(parameter.bytes, "byte"), data.bytes.len());
                return Err(format!("argument {index}{name} has {has}, but the launch gives {given}"));
            }
            (Argument::Buffer(_), BUFFER) => self.buffers[&index],
            (Argument::Null, BUFFER) => 0,
            (Argument::Null, LOCAL) => u64::MAX,
            (&Argument::Local(bytes), LOCAL) => {
                let start = lds_bytes.checked_next_multiple_of(parameter.pointee_align.max(16)).unwrap_or(u32::MAX);
                *lds_bytes = start.saturating_add(bytes);
                start.into()
            }
            (_, kind) => {
                let given = if matches!(argument, Argument::Null) { "null" } else { describe(kind_of(argument)) };
                return Err(format!("argument {index}{name} is {}, but the launch gives {given}", describe(kind)));
            }
        };
        Ok(address.to_le_bytes().into())
    }

    fn hidden(&self, dynamic_lds: u32) -> Vec<Hidden> {
        let Grid { size, block, offset } = self.grid;
        let per_axis = ['x', 'y', 'z'].into_iter().enumerate().flat_map(|(axis, letter)| {
            let values = [
                ("block_count", 0, 4, u64::from(size[axis] / block[axis])),
                ("group_size", 12, 2, block[axis].into()),
                ("remainder", 18, 2, u64::from(size[axis] % block[axis])),
                ("global_offset", 40, 8, offset[axis]),
            ];
            values.map(|(name, first, bytes, value)| {
                (format!("hidden_{name}_{letter}"), first + axis * bytes, bytes, value)
            })
        });
        let others = [
            ("hidden_grid_dims", 64, 2, self.grid.dimensions()),
            ("hidden_dynamic_lds_size", 120, 4, dynamic_lds.into()),
            ("hidden_private_base", 192, 4, PRIVATE_APERTURE.into()),
            ("hidden_shared_base", 196, 4, SHARED_APERTURE.into()),
            ("hidden_queue_ptr", 200, 8, self.queue),
        ];
        per_axis.chain(others.map(|(kind, offset, bytes, value)| (kind.into(), offset, bytes, value))).collect()
    }

    /// Each value is taken for a scalar or a vector, and is aligned to its size.
    fn infer_layout(&self) -> KernelMetadata {
        let first = if self.origin == Origin::Registers { BARE_HEADER_BYTES } else { 0 };
        let mut parameters = Vec::new();
        let mut next = 0_usize;
        for argument in &self.launch.args {
            let bytes = match argument {
                Argument::Value(data) => data.bytes.len(),
                Argument::Local(_) => 4,
                Argument::Buffer(_) | Argument::Null => 8,
            };
            let offset = next.next_multiple_of(bytes.next_power_of_two());
            parameters.push(Parameter {
                name: None,
                offset: first + offset,
                bytes,
                kind: kind_of(argument).into(),
                pointee_align: 1,
            });
            next = offset + bytes.next_power_of_two();
        }
        let implicit = first + next.next_multiple_of(if self.origin == Origin::Hsa { 8 } else { 4 });
        let hidden = self.hidden(0).into_iter();
        parameters.extend(hidden.map(|(kind, offset, bytes, _)| Parameter {
            name: None,
            offset: implicit + offset,
            bytes,
            kind,
            pointee_align: 1,
        }));
        KernelMetadata {
            parameters,
            segment_bytes: implicit + IMPLICIT_BYTES,
            workgroup_limit: None,
            required_workgroup: None,
        }
    }
}

fn kind_of(argument: &Argument) -> &'static str {
    match argument {
        Argument::Value(_) => VALUE,
        Argument::Buffer(_) | Argument::Null => BUFFER,
        Argument::Local(_) => LOCAL,
    }
}

fn describe(kind: &str) -> &str {
    match kind {
        VALUE => "a value",
        BUFFER => "a buffer",
        LOCAL => "local memory",
        _ => kind,
    }
}
