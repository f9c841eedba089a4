//! Gives an address that moves with a loop's counter a phi of its own.
//!
//! ```text
//! p + 64 * sext(%i)    becomes    %address = phi [p + 64 * start], [%address + 64 * step]
//! ```

use super::sums::{self, Addend, Chain};
use super::terms::{Extension, Term};
use super::{Placed, Rewriter, STRENGTH};
use crate::diagnostic::Remarks;
use crate::forms::ir::{BinaryOp, Flags, Flow, Op, ValueId};
use crate::stages::prepare::cursor::Cursor;
use crate::stages::prepare::loops::counted::{Circuit, Induction};

/// How many dwords of phis a loop may gain.
const PHI_DWORDS: u32 = 16;

impl Rewriter<'_> {
    pub(super) fn find_counters(&mut self, flow: &Flow) {
        for (id, circuit) in self.nest.loops.all().filter_map(|id| Some((id, self.nest.circuit(flow, id)?))) {
            let count = circuit.count(flow).inspect(|&count| self.ranges.note_count(count));
            let is_exact = |it: &Induction| {
                flow[it.next].flags.contains(Flags::NO_SIGNED_WRAP)
                    || flow[it.phi].ty.bits() == 64
                    || count.is_some_and(|count| count.counter.phi == it.phi)
            };
            let inductions = circuit.inductions(flow).filter(|it| is_exact(it) && self.context.is_on(STRENGTH));
            self.counters.extend(inductions.map(|it| (it.phi, (id, circuit, it))));
        }
    }

    /// A phi for the sum of `chain`, if only one of its terms changes in the innermost loop, and with its counter.
    pub(super) fn as_phi(
        &mut self,
        cursor: &mut Cursor,
        chain: &Chain,
        terms: &[Placed],
        remarks: &mut Remarks,
    ) -> Option<ValueId> {
        let (pointer, depth) = (chain.pointer, terms.iter().map(|it| it.depth).max().unwrap_or(0));
        let mut changing = terms.iter().enumerate().filter(|(_, it)| it.depth == depth);
        let (Some((position, &Placed { term, .. })), None) = (changing.next(), changing.next()) else { return None };
        let product = pointer.and_then(|_| self.as_product(cursor, term.value, depth));
        let (variable, factor) = product.map_or((term.value, None), |(variable, factor)| (variable, Some(factor)));
        let &(id, circuit, induction) = self.counters.get(&variable)?;
        let is_bare = pointer.is_none() && terms.len() == 1 && term.scale == 1;
        let pointer_changes = pointer.is_some_and(|it| self.depth(it, cursor.block) >= depth);
        if !self.nest.loops.contains(id, cursor.block)
            || is_bare
            || term.extension != Extension::Signed
            || pointer_changes
        {
            return None;
        }

        let mut first = chain.clone();
        match (factor, cursor.flow.body.as_signed(induction.start)) {
            (_, Some(0)) if first.addends.len() > 1 || pointer.is_some() => drop(first.addends.remove(position)),
            (None, _) => first.addends[position].term.value = induction.start,
            (Some(factor), start) => {
                let term = Term { value: factor, scale: term.scale.wrapping_mul(start?), ..term };
                first.addends[position] = Addend { term, group: None };
            }
        }
        let step = term.scale.wrapping_mul(induction.step);
        let key = (id, first, step, factor);
        if let Some(&phi) = self.phis.get(&key) {
            return Some(phi);
        }
        self.phi_dwords[id.index()] += pointer.map_or(1, |it| cursor.type_of(it).bits() / 32);
        if self.phi_dwords[id.index()] > PHI_DWORDS {
            return None;
        }
        remarks.taken("strength", cursor.location, || "the address is a phi that moves on each trip".into());
        let phi = self.add_phi(cursor, circuit, &key.1, step, factor);
        self.phis.insert(key, phi);
        Some(phi)
    }

    /// A product that does not wrap, as the operand that changes at this depth of loops and the one that does not.
    fn as_product(&self, cursor: &Cursor, value: ValueId, depth: u32) -> Option<(ValueId, ValueId)> {
        let product = &cursor.flow[value];
        if product.op != Op::Binary(BinaryOp::Mul) || !product.flags.contains(Flags::NO_SIGNED_WRAP) {
            return None;
        }
        let ([first, second], depth_of) = (cursor.operands(value), |value| self.depth(value, cursor.block));
        let orders = [(first, second), (second, first)];
        orders.into_iter().find(|&(variable, factor)| depth_of(variable) == depth && depth_of(factor) < depth)
    }

    /// It starts as the sum of `first`, and each trip adds `step` times any `factor`.
    fn add_phi(
        &mut self,
        cursor: &mut Cursor,
        circuit: Circuit,
        first: &Chain,
        step: i64,
        factor: Option<ValueId>,
    ) -> ValueId {
        let location = cursor.location;
        let before = &mut Cursor::new(cursor.flow, circuit.entry.source, location);
        let start = self.adder.sum(before, first);
        let (ty, index) = (before.type_of(start), sums::index_type(before.type_of(start)));
        let mut step = before.constant(index, step as u64);
        if let Some(factor) = factor {
            let factor = self.adder.resized(before, factor, Extension::Signed, index);
            step = before.binary(BinaryOp::Mul, factor, step);
        }
        let phi = cursor.flow.add_parameter(circuit.header, ty, location);
        let op = if first.pointer.is_some() { Op::GetElementPtr { stride: 1 } } else { Op::Binary(BinaryOp::Add) };
        let next = cursor.flow.body.add(op, ty, &[phi, step], location);
        self.steps.push((circuit.back.source, next));
        cursor.flow[circuit.entry].arguments.push(start);
        cursor.flow[circuit.back].arguments.push(next);
        phi
    }
}
