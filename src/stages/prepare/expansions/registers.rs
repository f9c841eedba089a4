//! Keeps across a call what inline assembly has left in a named register.
//!
//! Code may set `v40` in one statement, call a function, and read `v40` in another, relying on the callee to preserve
//! it. Once inlined, the callee's assembly may overwrite it, or push other values into it. So where another
//! function has assembly with clobbers, each register that the caller's clobbers is read before each call and written
//! back after it, by empty statements:
//!
//! ```text
//! %kept = call i32 asm sideeffect "", "={v40}"()
//! call void @callee()
//! call void asm sideeffect "", "{v40}"(i32 %kept)
//! ```

use std::collections::BTreeSet;

use crate::forms::ir::{AsmId, Body, InlineAsm, Module, Op, Type, ValueId};

/// This adds to the module, so it runs once, before any function is prepared.
pub fn keep_named_registers(module: &mut Module) {
    if module.inline_asm.len() < 2 {
        return;
    }
    let named: Vec<_> = module.functions.iter().map(|it| clobbered_by(it.body.as_ref(), &module.inline_asm)).collect();
    if named.iter().filter(|registers| !registers.is_empty()).count() < 2 {
        return;
    }
    let mut add = |constraints| {
        module.inline_asm.push(InlineAsm { text: String::new(), constraints, side_effects: true });
        AsmId::new(module.inline_asm.len() - 1)
    };
    for (function, registers) in module.functions.iter_mut().zip(named) {
        let kept: Vec<_> = registers.into_iter().map(|name| [add(format!("={name}")), add(name)]).collect();
        if let Some(body) = function.body.as_mut().filter(|_| !kept.is_empty()) {
            surround_calls(body, &kept);
        }
    }
}

/// The single SGPRs and VGPRs that a body's statements clobber, each in braces.
fn clobbered_by(body: Option<&Body>, statements: &[InlineAsm]) -> BTreeSet<String> {
    let own = body.into_iter().flat_map(|body| &body.values).filter_map(|value| match value.op {
        Op::InlineAsm(id) => Some(&statements[id.index()]),
        _ => None,
    });
    let clobbers = own.flat_map(|statement| statement.constraints.split(',')).filter_map(|code| code.strip_prefix('~'));
    let is_numbered = |code: &&str| {
        let number = code.strip_prefix("{v").or(code.strip_prefix("{s")).and_then(|rest| rest.strip_suffix('}'));
        number.is_some_and(|number| number.parse::<u8>().is_ok())
    };
    clobbers.filter(is_numbered).map(str::to_owned).collect()
}

/// `kept` has the statement that reads each register, and the one that writes it.
fn surround_calls(body: &mut Body, kept: &[[AsmId; 2]]) {
    for block in body.block_ids() {
        let mut instructions = Vec::new();
        for id in std::mem::take(&mut body[block].instructions) {
            let (location, kept) = (body[id].location, if matches!(body[id].op, Op::Call(_)) { kept } else { &[] });
            let values: Vec<ValueId> =
                kept.iter().map(|&[read, _]| body.add(Op::InlineAsm(read), Type::I32, &[], location)).collect();
            instructions.extend(values.iter().copied().chain([id]));
            for (&[_, write], value) in kept.iter().zip(values) {
                instructions.push(body.add(Op::InlineAsm(write), Type::Void, &[value], location));
            }
        }
        body[block].instructions = instructions;
    }
}
