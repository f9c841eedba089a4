//! Finds the pattern for each node, and the nodes that have to be emitted.

use super::address::{self, Form};
use crate::diagnostic::{Error, Location, Remarks, Result};
use crate::forms::dag::demand::Demand;
use crate::forms::dag::float_facts::is_canonical;
use crate::forms::dag::known_bits;
use crate::forms::dag::{Dag, Function, NodeId, NodeTable};
use crate::matcher::{Hook, Match, Phase, Predicate, ResultStep, Rules, Subject};
use crate::ops::{Facts, Flags, Op, Type};
use crate::target::{Features, Gpu, Input, Physical, RuleId, Target, is_inline_constant};

/// What a pattern's variable stands for: a node, or a part of an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Node(NodeId),
    Word(u32),
    Register(Physical, u8),
}

impl Default for Bound {
    fn default() -> Self {
        Self::Word(0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// [`RuleId::NONE`] where no pattern matches, or none is needed.
    pub rule: RuleId,
    first_binding: u32,
    /// The vector unit computes the value. A lane mask is an SGPR all the same.
    pub vector: bool,
    pub needed: bool,
}

impl Default for Choice {
    fn default() -> Self {
        Self { rule: RuleId::NONE, first_binding: 0, vector: false, needed: false }
    }
}

pub struct Cover {
    pub choices: NodeTable<Choice>,
    bindings: Vec<Bound>,
}

impl Cover {
    #[inline]
    pub fn bindings(&self, node: NodeId, rules: &Rules) -> &[Bound] {
        let choice = self.choices[node];
        &self.bindings[choice.first_binding as usize..][..rules.binding_count(choice.rule)]
    }
}

/// The operations that are emitted without a pattern, because they have a payload or any number of operands.
#[inline]
fn is_structural(dag: &Dag, id: NodeId) -> bool {
    use Op::*;
    let op = dag[id].op;
    matches!(op, Constant | Undef | None | Entry | Parameter | Argument | Input | Symbol | StackBase | ReadRegister)
        || matches!(op, SharedAperture | PrivateAperture | BuildVector | LeaveLoop | Ret | Unreachable)
        || matches!(op, Call | CallResult | StackTop | SetStackTop)
        || matches!(op, InlineAsm | AsmOutput | Ballot | SetLanes | Freeze)
        || matches!(op, MachineRead | MachineEffect | MachineUpdate | LaneOfMask)
        || super::direct::lane_pseudo(op).is_some()
        || op == Extract && dag.constant(dag.operand(id, 1)).is_some()
}

pub fn cover(function: &Function, demand: &NodeTable<Demand>, rules: &Rules, remarks: &mut Remarks) -> Result<Cover> {
    let dag = &function.dag;
    let cover = Cover { choices: NodeTable::new(dag), bindings: Vec::with_capacity(2 * dag.order().len()) };
    let mut selector =
        Selector { function, target: function.frame.target, demand, cover, root: NodeId::default(), form: None };
    let mut found = Match::default();
    for &id in dag.order().iter().filter(|&&id| demand[id].live) {
        selector.choose(id, rules, &mut found);
        if let Some((_, form)) = selector.form.filter(|_| remarks.enabled()) {
            address::explain(function, id, &form, remarks);
        }
    }
    for block in &dag.blocks {
        for edge in &block.edges {
            for (&argument, &parameter) in edge.arguments.iter().zip(&dag.blocks[edge.target.index()].parameters) {
                selector.cover.choices[argument].needed |= demand[parameter].live;
                selector.cover.choices[parameter].needed |= demand[parameter].live;
            }
        }
    }
    for &id in dag.order().iter().rev() {
        if dag[id].has_effects || selector.cover.choices[id].needed {
            rules.confirm(selector.cover.choices[id].rule, dag[id].location);
            selector.need_operands(id, rules)?;
        }
    }
    Ok(selector.cover)
}

pub struct Selector<'a> {
    pub function: &'a Function,
    pub target: Target,
    demand: &'a NodeTable<Demand>,
    cover: Cover,
    pub root: NodeId,
    /// The root's address, once a hook has asked for it.
    form: Option<(NodeId, Form)>,
}

impl Selector<'_> {
    #[inline]
    pub fn is_vector(&self, node: NodeId) -> bool {
        self.cover.choices[node].vector
    }

    pub fn uses(&self, node: NodeId) -> u32 {
        self.demand[node].uses
    }

    fn choose(&mut self, id: NodeId, rules: &Rules, found: &mut Match<Bound>) {
        let (dag, flow) = (&self.function.dag, &self.function.frame.flow);
        let node = &dag[id];
        (self.root, self.form) = (id, None);
        let fed_from_vgpr = dag.operands_of(node).iter().any(|&operand| self.is_vector(operand));
        self.cover.choices[id].vector = node.divergent
            || fed_from_vgpr && !node.op.info().always_uniform
            || match node.op {
                // A VGPR would hold the value only in the lanes that ran the region, and any lane may be read for all.
                Op::Parameter if dag.is_divergent_join(flow, node.block) => false,
                // The scalar unit has no floating point, so such a value is soon in a VGPR anyway.
                Op::Parameter => node.ty.is_float() || dag.incoming(flow, id).any(|argument| self.is_vector(argument)),
                Op::CallResult
                | Op::MachineRead
                | Op::MachineEffect
                | Op::InQuads
                | Op::InQuadsIfAny
                | Op::InWholeWave
                | Op::InActiveQuads => true,
                Op::Argument => Physical(node.payload as u16).bank().is_per_lane(),
                Op::Input => Input::ALL[node.payload as usize].is_per_lane(),
                _ => false,
            };
        if is_structural(dag, id) {
            return;
        }
        let mut matches = rules.find(Phase::Select, self, Bound::Node(id), found);
        if !matches && !node.divergent && self.is_vector(id) {
            // The fixup reads a uniform value back from its VGPR.
            self.cover.choices[id].vector = false;
            matches = rules.find(Phase::Select, self, Bound::Node(id), found);
        }
        if !matches {
            return;
        }
        let first_binding = self.cover.bindings.len() as u32;
        let bindings = &found.bindings[..rules.binding_count(found.rule)];
        self.cover.bindings.extend_from_slice(bindings);
        let vector =
            node.divergent || !node.op.info().always_uniform && self.yields_vector(rules.result(found.rule), bindings);
        self.cover.choices[id] = Choice { rule: found.rule, first_binding, vector, needed: false };
    }

    /// Whether the last instruction of a pattern runs on the vector unit, or without one, whether an input does.
    fn yields_vector(&self, steps: &[ResultStep], bindings: &[Bound]) -> bool {
        let last = steps.iter().rev().find_map(|step| match step {
            ResultStep::Instruction { opcode, .. } => Some(opcode.for_wave(self.target).info()),
            _ => None,
        });
        match last {
            Some(info) if info.format.is_scalar_alu() && self.function.dag[self.root].ty == Type::I1 => {
                self.is_vector(self.root)
            }
            Some(info) => !info.format.is_scalar_alu() && info.format != crate::target::Format::Smem,
            None => bindings.iter().any(|&bound| matches!(bound, Bound::Node(node) if self.is_vector(node))),
        }
    }

    fn need_operands(&mut self, id: NodeId, rules: &Rules) -> Result<()> {
        let dag = &self.function.dag;
        self.cover.choices[id].needed = true;
        let Choice { rule, first_binding, .. } = self.cover.choices[id];
        if rule == RuleId::NONE && is_structural(dag, id) {
            dag.operands(id).iter().for_each(|&operand| self.cover.choices[operand].needed = true);
            return Ok(());
        }
        if rule == RuleId::NONE {
            return Err(self.refusal(id, rules));
        }
        for step in rules.result(rule) {
            if let ResultStep::Binding(slot) = *step
                && let Bound::Node(operand) = self.cover.bindings[first_binding as usize + usize::from(slot)]
            {
                self.cover.choices[operand].needed = true;
            }
        }
        Ok(())
    }

    #[cold]
    fn refusal(&mut self, id: NodeId, rules: &Rules) -> Error {
        let (dag, here) = (&self.function.dag, self.target);
        let node = &dag[id];
        let types: Vec<String> = dag.operands(id).iter().map(|&operand| dag[operand].ty.to_string()).collect();
        let message = format!(
            "`{}` of ({}) to {} is not supported on {}",
            node.op.name(),
            types.join(", "),
            node.ty,
            here.gpu.name
        );
        let error = Error::new(node.location, message);
        self.root = id;
        let able = Gpu::all().iter().find(|&gpu| {
            (self.target, self.form) = (Target::new(gpu, here.os), None);
            rules.find(Phase::Select, self, Bound::Node(id), &mut Match::default())
        });
        match able {
            Some(gpu) => error.with_help(format!("{} has an instruction for it", gpu.name)),
            None => error,
        }
    }

    #[inline]
    fn node(&self, bound: Bound) -> Option<&crate::forms::dag::Node> {
        if let Bound::Node(node) = bound { Some(&self.function.dag[node]) } else { None }
    }
}

impl Subject for Selector<'_> {
    type Node = Bound;
    const SELECTS: bool = true;

    #[inline]
    fn features(&self) -> Features {
        self.target.features
    }

    #[inline]
    fn operation(&self, bound: Bound) -> Op {
        match bound {
            Bound::Node(node) => self.function.dag[node].op,
            Bound::Word(_) => Op::Constant,
            Bound::Register(..) => Op::ReadRegister,
        }
    }

    #[inline]
    fn type_of(&self, bound: Bound) -> Type {
        match bound {
            Bound::Node(node) => self.function.dag[node].ty,
            Bound::Word(_) => Type::I32,
            Bound::Register(_, dwords) => Type::tuple(dwords.into()),
        }
    }

    #[inline]
    fn operand(&self, bound: Bound, index: usize) -> Bound {
        if let Bound::Node(node) = bound { Bound::Node(self.function.dag.operand(node, index)) } else { bound }
    }

    #[inline]
    fn constant(&self, bound: Bound) -> Option<u64> {
        match bound {
            Bound::Node(node) => self.function.dag.constant(node),
            Bound::Word(word) => Some(word.into()),
            Bound::Register(..) => None,
        }
    }

    #[inline]
    fn flags(&self, bound: Bound) -> Flags {
        self.node(bound).map_or(Flags::empty(), |node| node.flags)
    }

    #[inline]
    fn facts(&self, bound: Bound) -> Facts {
        match bound {
            Bound::Word(word) => {
                Facts { zero: !u64::from(word) & known_bits::low_mask(32), one: word.into(), sign_bits: 1 }
            }
            _ => self.node(bound).map_or(Facts::UNKNOWN, |node| node.facts),
        }
    }

    fn location(&self, bound: Bound) -> Location {
        self.node(bound).map_or(Location::NONE, |node| node.location)
    }

    /// No work is pulled into a deeper loop, except a comparison: testing its lane mask would cost as much.
    #[inline]
    fn may_fold(&self, bound: Bound) -> bool {
        let Some(node) = self.node(bound) else { return false };
        let user = self.function.dag[self.root].block;
        node.is_movable()
            && (node.block == user
                || node.operand_count == 0
                || node.ty == Type::I1
                || self.function.frame.flow.loops.encloses(user, node.block))
    }

    #[inline(always)]
    fn holds(&self, predicate: Predicate, bound: Bound) -> bool {
        let node = if let Bound::Node(node) = bound { Some(node) } else { None };
        match predicate {
            Predicate::Uniform => !node.is_some_and(|node| self.is_vector(node)),
            Predicate::Divergent => node.is_some_and(|node| self.is_vector(node)),
            Predicate::Absent => self.operation(bound) == Op::None,
            Predicate::Present => self.operation(bound) != Op::None,
            Predicate::OneUse => node.is_some_and(|node| self.demand[node].uses == 1),
            Predicate::Unused => node.is_some_and(|node| self.demand[node].uses == 0),
            Predicate::Canonical => node.is_some_and(|node| is_canonical(&self.function.dag, node)),
            Predicate::InlineConstant => {
                self.constant(bound).is_some_and(|bits| is_inline_constant(bits, self.type_of(bound), self.target))
            }
            _ => node.is_some_and(|node| self.holds_rarely(predicate, node)),
        }
    }

    fn hook(&mut self, hook: Hook, bound: Bound, results: &mut [Bound]) -> bool {
        let Bound::Node(node) = bound else { return false };
        let form = match self.form {
            Some((known, form)) if known == node => form,
            _ if !self.function.dag[self.root].op.info().accesses_memory => {
                return self.hook_below_root(hook, node, results);
            }
            _ => self.form.insert((node, address::classify(self, node))).1,
        };
        let count = results.len().min(form.parts.len());
        results[..count].copy_from_slice(&form.parts[..count]);
        form.hook == hook
    }
}
