//! What a kernel's attributes and metadata tell the runtime about it and its arguments.

use super::{Translator, settings};
use crate::diagnostic::Result;
use crate::forms::ir::{self, KernelMetadata, ParameterFlags, Scalar};
use crate::target::{Access, ArgumentKind, KernelArgument, KernelNotes, Qualifiers, Services};

impl Translator<'_> {
    /// `None` if there is nothing to tell.
    pub(super) fn kernel_notes(&self) -> Result<Option<Box<KernelNotes>>> {
        let (attributes, metadata) = (&self.function.attributes, self.function.kernel_metadata.as_deref());
        let handle = metadata.and_then(|it| it.runtime_handle).map(|id| self.module[id].symbol.name.as_str());
        let kinds = [("device-init", "init"), ("device-fini", "fini")];
        let mut notes = KernelNotes {
            workgroup_hint: metadata.and_then(|it| it.workgroup_hint),
            vector_hint: metadata.and_then(|it| it.vector_hint).map(|(ty, signed)| opencl_type(ty, signed).into()),
            runtime_handle: handle.or(attributes.get("runtime-handle")).map(Box::from),
            kind: kinds.into_iter().find(|(key, _)| attributes.get(key).is_some()).map(|(_, kind)| kind),
            most_workgroups: [None; 3],
        };
        for (axis, most) in notes.most_workgroups.iter_mut().enumerate() {
            let stated = settings::number(attributes, "amdgpu-max-num-workgroups", axis)?;
            *most = stated.filter(|count| (1..u32::MAX).contains(count));
        }
        Ok((notes != KernelNotes::default()).then(|| Box::new(notes)))
    }

    /// What a kernel that reads its implicit arguments may find there.
    pub(super) fn offered_services(&self) -> Services {
        let kept = Services::DECLINED_BY.into_iter().filter(|(_, key)| self.function.attributes.get(key).is_none());
        let mut services: Services = kept.map(|(service, _)| service).collect();
        services.set(Services::PRINTF, self.module.runtime.printf_formats.is_some());
        services.set(Services::APERTURES, !self.target.entry_state().has_aperture_registers);
        services
    }

    /// The argument with this index, which has the type `ty` in the segment.
    pub(super) fn describe_argument(&self, index: usize, ty: ir::Type, offset: u32) -> KernelArgument {
        let (parameter, metadata) = (&self.function.parameters[index], self.function.kernel_metadata.as_deref());
        let stated = |list: fn(&KernelMetadata) -> &[String]| Some(list(metadata?).get(index)?.as_str());
        let words = stated(|it| &it.argument_qualifiers).unwrap_or_default().split(' ');
        let qualifiers = words.filter_map(|word| Qualifiers::NAMES.iter().find(|row| row.1 == word));
        let qualifiers: Qualifiers = qualifiers.map(|row| row.0).collect();
        let kind = match (stated(|it| &it.argument_base_types).unwrap_or_default(), ty) {
            _ if qualifiers.contains(Qualifiers::PIPE) => ArgumentKind::Pipe,
            ("sampler_t", _) => ArgumentKind::Sampler,
            ("queue_t", _) => ArgumentKind::Queue,
            (name, _) if IMAGE_TYPES.contains(&name) => ArgumentKind::Image,
            (_, ir::Type::Scalar(Scalar::Pointer(space))) => ArgumentKind::Pointer(space.0.into()),
            _ => ArgumentKind::Value,
        };
        let nonempty = |text: &str| (!text.is_empty()).then(|| text.into());
        let access = stated(|it| &it.argument_accesses);
        KernelArgument {
            name: nonempty(stated(|it| &it.argument_names).unwrap_or(&parameter.name)),
            offset,
            bytes: self.module.types.size(ty) as u32,
            kind,
            pointee_align: parameter.align.map_or(1, |align| align.bytes().min(1 << 16) as u32),
            type_name: stated(|it| &it.argument_types).and_then(nonempty),
            access: Access::ALL.into_iter().find(|known| Some(known.name()) == access),
            actual_access: actual_access(parameter.flags),
            qualifiers,
        }
    }
}

const IMAGE_TYPES: [&str; 12] = [
    "image1d_t",
    "image1d_array_t",
    "image1d_buffer_t",
    "image2d_t",
    "image2d_array_t",
    "image2d_array_depth_t",
    "image2d_array_msaa_t",
    "image2d_array_msaa_depth_t",
    "image2d_depth_t",
    "image2d_msaa_t",
    "image2d_msaa_depth_t",
    "image3d_t",
];

/// What is done through one pointer tells of the buffer only if no other pointer reaches it.
fn actual_access(flags: ParameterFlags) -> Option<Access> {
    match flags {
        _ if !flags.contains(ParameterFlags::NO_ALIAS) => None,
        _ if flags.contains(ParameterFlags::READ_ONLY) => Some(Access::ReadOnly),
        _ => flags.contains(ParameterFlags::WRITE_ONLY).then_some(Access::WriteOnly),
    }
}

/// Such as `ushort4`.
fn opencl_type(ty: ir::Type, is_signed: bool) -> String {
    let sign = if is_signed || !ty.is_int() { "" } else { "u" };
    let element = match ty.element() {
        Some(Scalar::Int(8)) => "char".into(),
        Some(Scalar::Int(16)) => "short".into(),
        Some(Scalar::Int(32)) => "int".into(),
        Some(Scalar::Int(64)) => "long".into(),
        Some(scalar @ (Scalar::Int(_) | Scalar::Half | Scalar::Float | Scalar::Double)) => scalar.to_string(),
        _ => "unknown".into(),
    };
    if ty.is_vector() { format!("{sign}{element}{}", ty.lanes()) } else { format!("{sign}{element}") }
}
