//! Compiled rules. The built-in tables are static and hold no pointers; loaded ones are of the same kind.

use std::borrow::Cow;

use tablegen_lite::rules::{Case, Decision, Run, Source};

use super::Phase;
use super::step::{ConditionStep, ResultStep};
use crate::ops::Op;

#[derive(Clone, Copy, Debug)]
pub struct RuleInfo {
    pub name: Run,
    pub file: Run,
    pub line: u32,
    pub bindings: u8,
    pub conditions: Run,
    pub result: Run,
}

#[derive(Clone, Debug)]
pub struct Tables {
    /// The id of the first rule.
    pub first_id: u16,
    /// For each phase and then each operation, the first decision.
    pub entries: Cow<'static, [u32]>,
    pub decisions: Cow<'static, [Decision]>,
    pub cases: Cow<'static, [Case]>,
    pub bindings: Cow<'static, [Source]>,
    pub rules: Cow<'static, [RuleInfo]>,
    pub steps: Cow<'static, [ResultStep]>,
    /// Ranges of `condition_steps`.
    pub conditions: Cow<'static, [Run]>,
    pub condition_steps: Cow<'static, [ConditionStep]>,
    pub text: Cow<'static, str>,
}

impl Tables {
    #[inline]
    pub fn entry(&self, phase: Phase, op: Op) -> Option<u32> {
        Some(self.entries[phase as usize * Op::COUNT + op as usize]).filter(|&entry| entry != Decision::REJECT)
    }
}

pub use generated::BUILTIN;

#[allow(unused_imports, reason = "which are used depends on the rules")]
mod generated {
    use tablegen_lite::rules::{self, Fact::*, Test::*};

    use super::*;
    use crate::matcher::ResultStep::Binding;
    use crate::matcher::TypeSource;
    use crate::ops::{Arguments, Flags, Kind, Type};
    use crate::target::Opcode;

    include!(concat!(env!("OUT_DIR"), "/rules.rs"));
}
