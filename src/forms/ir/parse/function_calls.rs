//! Reads the arguments and attributes of a call of a function, and tells a direct call from an indirect one.

use super::Parser;
use super::attributes::WrittenAttributes;
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::{CallType, CallTypeId, Flags, Function, Op, Parameter, ParameterFlags, Type, ValueId};

/// The attributes that decide where an argument goes.
const PLACEMENT: ParameterFlags = ParameterFlags::IN_REGISTER.union(ParameterFlags::BY_VALUE);

/// Whether the call passes its arguments as the function takes them. Only a declaration can be overruled by attributes.
fn fits(call: &CallType, function: &Function) -> bool {
    let agrees = |(given, declared): (&Parameter, &Parameter)| {
        given.ty == declared.ty && (function.body.is_some() || declared.flags.contains(given.flags & PLACEMENT))
    };
    call.result.ty == function.result.ty
        && call.parameters.len() == function.parameters.len()
        && call.parameters.iter().zip(&function.parameters).all(agrees)
}

impl Parser<'_> {
    /// `call` has no parameters yet. `parameter_list` is that of the function type, if the call spells one out, and
    /// `word` is the call's first.
    pub(super) fn function_call(
        &mut self,
        callee: ValueId,
        mut call: CallType,
        parameter_list: Location,
        word: &str,
    ) -> Result<ValueId> {
        let mut arguments = Vec::new();
        self.expect(b'(')?;
        self.list(b')', |parser| {
            let (location, ty) = (parser.here(), parser.sized_type()?);
            let suffix = parser.last_pointer_suffix;
            let mut parameter = parser.parameter_attributes(ty)?;
            if parameter.flags.contains(ParameterFlags::BY_VALUE) && ty.address_space().is_none() {
                return Err(Error::new(location, "only a pointer can be `byval`"));
            }
            if parameter.flags.contains(ParameterFlags::BY_VALUE) && parameter.pointee.is_none() {
                parameter.pointee = Some(parser.implied_pointee(location, suffix)?);
            }
            call.parameters.push(parameter);
            parser.value(ty).map(|argument| arguments.push(argument))
        })?;
        let mut flags = self.wishes()?;
        if self.at(b'[') {
            self.operand_bundles()?;
        }
        let function = if let Op::Function(id) = self.body[callee].op { Some(id) } else { None };
        match (self.fixed_count(parameter_list)?, word) {
            _ if function.is_some_and(|id| self.module[id].is_opencl_printf()) => {}
            (Some(fixed), _) => self.pack_arguments(fixed, &mut arguments, &mut call.parameters)?,
            (None, "tail") => flags |= Flags::TAIL,
            (None, "musttail") => flags |= Flags::TAIL | Flags::MUST_TAIL,
            _ => {}
        }
        self.module.has_calls = true;
        let ty = call.result.ty;
        if let Some(id) = function.filter(|&id| fits(&call, &self.module[id]) && !self.module[id].is_opencl_printf()) {
            // What is left must not pass for a use of the address.
            self.body[callee].op = Op::Undef;
            return Ok(self.emit_with(Op::Call(id), ty, &arguments, flags));
        }
        if matches!(ty, Type::Token | Type::Metadata) {
            return Err(Error::new(self.statement_start, "only an intrinsic can yield a token or metadata"));
        }
        arguments.insert(0, callee);
        self.module.call_types.push(call);
        Ok(self.emit_with(Op::IndirectCall(CallTypeId::new(self.module.call_types.len() - 1)), ty, &arguments, flags))
    }

    /// What the attributes after the arguments say about inlining.
    fn wishes(&mut self) -> Result<Flags> {
        let mut written = WrittenAttributes::default();
        while self.function_attribute(&mut written)? {}
        let groups = written.groups.iter().filter_map(|number| self.attribute_groups.get(number));
        let wish = |(key, _): &(String, String)| match key.as_str() {
            "noinline" => Flags::NO_INLINE,
            "alwaysinline" => Flags::ALWAYS_INLINE,
            _ => Flags::empty(),
        };
        Ok(groups.flat_map(|group| group.0.iter()).chain(&written.strings).map(wish).collect())
    }
}
