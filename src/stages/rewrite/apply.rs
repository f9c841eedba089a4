//! Applies the rewrites of the `.td` files to a node that has just been created.

use tablegen_lite::rules::MOST_ARGUMENTS;

use super::Builder;
use crate::diagnostic::Location;
use crate::forms::dag::float_facts::is_canonical;
use crate::forms::dag::{Dag, NodeId, Shape};
use crate::matcher::{Hook, Match, Predicate, ResultStep, Subject, TypeSource};
use crate::ops::{Facts, Flags, Op, Type};
use crate::target::{Features, Target, is_inline_constant};

/// How many rules may be applied one within another.
const DEPTH_LIMIT: u32 = 64;

impl Builder<'_> {
    /// Whether a rule matches the last node.
    #[inline]
    pub(super) fn matches_rule(&mut self, root: NodeId) -> bool {
        let mut subject = Created { dag: &self.dag, target: &self.target };
        self.error.is_none() && self.rules.find(self.phase, &mut subject, root, &mut self.found)
    }

    /// Replaces the last node by the rule that has just matched it.
    #[inline(never)]
    pub(super) fn rewrite(&mut self, root: NodeId) -> NodeId {
        let found = Match { ..self.found };
        let shape = self.dag[root].shape();
        self.dag.pop();
        if self.depth == DEPTH_LIMIT {
            let (name, (file, line)) = (self.rules.name(found.rule), self.rules.place(found.rule));
            let message =
                format!("the rewrite {name} ({file}:{line}) loops: the limit is {DEPTH_LIMIT} nested rewrites");
            return self.refuse(shape.ty, message);
        }
        let outer = std::mem::replace(&mut self.rule, found.rule);
        self.depth += 1;
        let result = self.instantiate(&found, shape);
        self.depth -= 1;
        self.rule = outer;
        result
    }

    fn instantiate(&mut self, found: &Match<NodeId>, root: Shape) -> NodeId {
        let resolve = |dag: &Dag, source| match source {
            TypeSource::Fixed(ty) => ty,
            TypeSource::Root => root.ty,
            TypeSource::Binding(slot) => dag[found.bindings[usize::from(slot)]].ty,
        };
        let base = self.steps.len();
        for step in self.rules.result(found.rule) {
            let integer = |ty: Type, value: i64| {
                StepValue::Constant(ty, if ty.bits() > 64 { value as u64 } else { ty.integer_literal(value) })
            };
            let value = match *step {
                ResultStep::Binding(slot) => StepValue::Node(found.bindings[usize::from(slot)]),
                ResultStep::Integer(value, ty) => integer(resolve(&self.dag, ty), value),
                ResultStep::Float(bits, ty) => {
                    let ty = resolve(&self.dag, ty);
                    StepValue::Constant(ty, ty.float_literal(bits))
                }
                ResultStep::Width(of, ty) => integer(resolve(&self.dag, ty), resolve(&self.dag, of).bits().into()),
                ResultStep::Operation { op, ty, flags, inherit, ref arguments } => {
                    let kept = if inherit { root.flags } else { root.flags & Flags::FAST_MATH };
                    let shape = Shape::new(op, resolve(&self.dag, ty)).with_flags(flags | kept);
                    self.operation(shape, arguments.as_slice(), base)
                }
                // The rule compiler allows the other steps in patterns only.
                _ => StepValue::Node(self.undef(root.ty)),
            };
            self.steps.push(value);
        }
        let result = self.steps[self.steps.len() - 1];
        self.steps.truncate(base);
        self.materialize(result)
    }

    /// The rule's steps begin at `base`.
    fn operation(&mut self, shape: Shape, arguments: &[u8], base: usize) -> StepValue {
        let value = |this: &Self, step: u8| this.steps[base + usize::from(step)];
        let constant = |&step: &u8| match value(self, step) {
            StepValue::Node(node) => self.as_constant(node),
            StepValue::Constant(ty, bits) => (ty.total_bits() <= 64).then_some((ty, bits)),
        };
        if arguments.first().and_then(constant).is_some() {
            if let (Op::Select, &[condition, if_true, if_false]) = (shape.op, arguments)
                && let StepValue::Constant(_, holds) = value(self, condition)
            {
                return value(self, if holds == 0 { if_false } else { if_true });
            }
            if let Some(bits) = self.evaluate(shape, arguments.iter().map(constant)) {
                return StepValue::Constant(shape.ty, bits);
            }
        }
        let mut nodes = [NodeId::default(); MOST_ARGUMENTS];
        for (node, &step) in nodes.iter_mut().zip(arguments) {
            *node = self.materialize(value(self, step));
        }
        StepValue::Node(self.node(shape, &nodes[..arguments.len()]))
    }

    #[inline]
    fn materialize(&mut self, value: StepValue) -> NodeId {
        match value {
            StepValue::Node(node) => node,
            StepValue::Constant(ty, bits) if ty.bits() > 64 => {
                let low = self.raw_constant(Type::I64, bits);
                self.op(Op::Sext, ty, &[low])
            }
            StepValue::Constant(ty, bits) => self.raw_constant(ty, bits),
        }
    }
}

/// A step of a rule's result. A constant becomes a node only if a node uses it. One of more than 64 bits is signed.
#[derive(Clone, Copy)]
pub(super) enum StepValue {
    Node(NodeId),
    Constant(Type, u64),
}

/// The DAG as it is being built. Uses are not yet known.
struct Created<'a> {
    dag: &'a Dag,
    target: &'a Target,
}

impl Subject for Created<'_> {
    type Node = NodeId;

    #[inline]
    fn features(&self) -> Features {
        self.target.features
    }

    #[inline]
    fn operation(&self, node: NodeId) -> Op {
        self.dag[node].op
    }

    #[inline]
    fn type_of(&self, node: NodeId) -> Type {
        self.dag[node].ty
    }

    #[inline]
    fn operand(&self, node: NodeId, index: usize) -> NodeId {
        self.dag.operand(node, index)
    }

    #[inline]
    fn constant(&self, node: NodeId) -> Option<u64> {
        self.dag.constant(node)
    }

    #[inline]
    fn flags(&self, node: NodeId) -> Flags {
        self.dag[node].flags
    }

    #[inline]
    fn facts(&self, node: NodeId) -> Facts {
        self.dag[node].facts
    }

    fn location(&self, node: NodeId) -> Location {
        self.dag[node].location
    }

    #[inline]
    fn may_fold(&self, node: NodeId) -> bool {
        self.dag[node].is_movable()
    }

    #[inline(always)]
    fn holds(&self, predicate: Predicate, node: NodeId) -> bool {
        let dag = self.dag;
        match predicate {
            Predicate::Divergent => dag[node].divergent,
            Predicate::Uniform => !dag[node].divergent,
            Predicate::InlineConstant => {
                dag.constant(node).is_some_and(|bits| is_inline_constant(bits, dag[node].ty, *self.target))
            }
            Predicate::Canonical => is_canonical(dag, node),
            _ => false,
        }
    }

    fn hook(&mut self, _: Hook, _: NodeId, _: &mut [NodeId]) -> bool {
        false
    }
}
