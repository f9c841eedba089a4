//! The image intrinsics, `llvm.amdgcn.image.*`.
//!
//! Their arguments are the data, `dmask` unless the access is atomic, the parts of the address, the descriptor, perhaps a
//! sampler and `unorm`, the bits that ask for a status, and the cache policy.

use smallvec::SmallVec;

use super::intrinsics::Call;
use super::machine::Fields;
use super::values::Nodes;
use super::{Translator, refusal};
use crate::diagnostic::Result;
use crate::forms::dag::NodeId;
use crate::ops::{Op, Type};
use crate::target::{
    Action, AddressPart, Bank, CachePolicy, Dimension, Feature, Field, ImageAddress, ImageKind, ImageShape, Level,
    Opcode, RegisterClass, Relation,
};

type Parts = SmallVec<[(AddressPart, NodeId); 8]>;

/// The arguments of a call, by their meaning.
struct ImageCall<'a> {
    data: &'a [NodeId],
    dmask: u8,
    parts: Parts,
    descriptor: NodeId,
    sampler: Option<NodeId>,
    unorm: bool,
    /// `tfe` and `lwe`.
    status: u64,
    policy: u64,
}

impl Translator<'_> {
    /// `None` if the arguments do not fit.
    pub(super) fn image(&mut self, named: Opcode, dimension: &Dimension, call: &Call) -> Result<Option<Nodes>> {
        let Some(mut shape) = named.image() else { return Ok(None) };
        let Some(mut image) = self.image_arguments(named, shape, dimension, call) else { return Ok(None) };
        let (target, what) = (self.target, || call.what());
        let lacks = |thing: &str| refusal(format!("{} has no {thing}, which {} needs", target.gpu.name, what()));
        let has_halves = |wanted: fn(AddressPart) -> bool| {
            image.parts.iter().any(|&(part, node)| wanted(part) && self.nodes.ty(node).bits() == 16)
        };
        let a16 = has_halves(|part| matches!(part, AddressPart::Coordinate(_) | AddressPart::Level));
        shape.has_half_gradients =
            has_halves(|part| matches!(part, AddressPart::Gradient { .. })) && target.images().has_g16;
        let moved = image.data.first().map(|&data| self.nodes.ty(data)).or(call.results.first().copied());
        let d16 = shape.kind != ImageKind::Atomic && moved.is_some_and(|ty| ty.bits() == 16);
        let opcode = match shape.kind {
            ImageKind::Atomic => self.image_atomic(named),
            _ => self.simplest_image(&mut shape, &mut image.parts, call),
        };
        let opcode = opcode.ok_or_else(|| lacks(&format!("`{}`", named.info().mnemonic(target))))?;
        if a16 && !target.images().has_a16 || d16 && !target.images().has_d16 {
            return Err(lacks(if d16 { "16-bit image data" } else { "16-bit image addresses" }));
        }
        if image.status & 1 != 0 && !target.field_holds(opcode, Field::Tfe, 1) {
            return Err(lacks("status for images"));
        }
        let address = shape.address(dimension, a16, target.images().has_g16);
        let Some(words) = self.address_words(&address, &image.parts) else {
            return Err(lacks("address with this mixture of 16-bit and 32-bit parts"));
        };
        // It would have to be in an even register, which only tuples can ask for.
        if words.len() == 1 && target.alignment(RegisterClass::new(Bank::Vector, 2)) > 1 {
            return Err(refusal(format!(
                "{} has an address of one dword, which is not supported on {}",
                what(),
                target.gpu.name
            )));
        }
        image.status &= if target.field_holds(opcode, Field::Lwe, 1) { 3 } else { 1 };
        let fields = Fields::default()
            .number(Field::Dimension, dimension.operand(target).into())
            .number(Field::Unorm, (image.unorm && target.field_holds(opcode, Field::Unorm, 1)).into())
            .number(Field::A16, a16.into())
            .number(Field::D16, d16.into());
        let fields = self.with_address(fields, shape, &words);
        self.image_access(opcode, fields, &image, d16, call)
    }

    fn image_arguments<'a>(
        &self,
        opcode: Opcode,
        shape: ImageShape,
        dimension: &Dimension,
        call: &'a Call,
    ) -> Option<ImageCall<'a>> {
        let constant = |node: &NodeId| self.nodes.dag.constant(*node);
        let (data, rest) = call.arguments.split_at_checked(opcode.image_data_arguments())?;
        let mut rest = rest.iter();
        let dmask = match shape.kind {
            ImageKind::Atomic => !(u8::MAX << data.iter().map(|&it| self.nodes.ty(it).dwords()).sum::<u32>().min(5)),
            _ => constant(rest.next()?)? as u8 % 16,
        };
        let slots = shape.address(dimension, false, false).0;
        let parts = slots.iter().map(|slot| Some((slot.part, *rest.next()?))).collect::<Option<_>>()?;
        let descriptor = *rest.next().filter(|&&it| self.nodes.ty(it).total_bits() == 256)?;
        let (sampler, unorm) = match shape.has_sampler() {
            true => {
                (Some(*rest.next().filter(|&&it| self.nodes.ty(it).total_bits() == 128)?), constant(rest.next()?)? != 0)
            }
            false => (None, true),
        };
        let [status, policy] = rest.as_slice() else { return None };
        let (status, policy) = (constant(status).filter(|&bits| bits < 4)?, constant(policy)?);
        let has_one_type = data.iter().all(|&it| self.nodes.ty(it) == self.nodes.ty(data[0]));
        (dmask < 16 && has_one_type && (status == 0 || data.is_empty())).then_some(ImageCall {
            data,
            dmask,
            parts,
            descriptor,
            sampler,
            unorm,
            status,
            policy,
        })
    }

    /// The minimum and the maximum of floats have two names each.
    fn image_atomic(&self, named: Opcode) -> Option<Opcode> {
        let does_it =
            |opcode: &Opcode| opcode.info().memory == named.info().memory && self.target.has_instruction(*opcode);
        Some(named).filter(does_it).or_else(|| Opcode::ALL.iter().copied().find(does_it))
    }

    /// Leaves out a level, a bias or an offset that is zero, if the GPU has the instruction without it.
    fn simplest_image(&mut self, shape: &mut ImageShape, parts: &mut Parts, call: &Call) -> Option<Opcode> {
        parts.retain(|&mut (part, node)| {
            let sign = if self.nodes.ty(node).is_float() { 1 << (self.nodes.ty(node).bits() - 1) } else { 0 };
            let (shorter, name) = match part {
                _ if self.nodes.dag.constant(node).is_none_or(|bits| bits & !sign != 0) => return true,
                AddressPart::Level => (ImageShape { level: Level::Zero, ..*shape }, "level"),
                AddressPart::Bias => (ImageShape { level: Level::Implicit, ..*shape }, "bias"),
                AddressPart::Offset => (ImageShape { has_offset: false, ..*shape }, "offset"),
                _ => return true,
            };
            if shorter.opcode(self.target).is_none() {
                return true;
            }
            self.remarks.taken("image", self.body[call.id].location, || {
                format!("the {name} is zero, so the address does without it")
            });
            *shape = shorter;
            false
        });
        shape.opcode(self.target)
    }

    /// `None` if a part has another size than its place.
    fn address_words(&mut self, address: &ImageAddress, parts: &Parts) -> Option<Nodes> {
        let mut words = Nodes::new();
        for (slot, &(_, node)) in address.0.iter().zip(parts) {
            (self.nodes.ty(node).total_bits() == slot.bits).then_some(())?;
            let bits = self.nodes.bitcast(node, Type::int(slot.bits));
            let word = self.nodes.resize(bits, Type::I32, Op::Anyext);
            let word = match (slot.first_bit % 32 != 0).then(|| words.pop()).flatten() {
                Some(low) => self.nodes.op(Op::Pack, Type::I32, &[low, word]),
                None => word,
            };
            words.push(word);
        }
        Some(words)
    }

    /// A scattered address needs no moves to bring its parts together.
    fn with_address(&mut self, fields: Fields, shape: ImageShape, words: &[NodeId]) -> Fields {
        let support = self.target.images();
        let count = if support.avoids_scattering { 1 } else { support.pieces(words.len() as u8, shape) };
        let (singles, rest) = words.split_at(usize::from(count) - 1);
        let mut pieces: Nodes = singles.iter().copied().chain([self.nodes.tuple(rest)]).collect();
        fields.value(Field::Address, pieces.remove(0)).further(pieces)
    }

    fn image_access(
        &mut self,
        mut opcode: Opcode,
        fields: Fields,
        image: &ImageCall,
        d16: bool,
        call: &Call,
    ) -> Result<Option<Nodes>> {
        let (Some(shape), Some(memory)) = (opcode.image(), opcode.info().memory) else { return Ok(None) };
        let is_empty = image.dmask == 0 && memory.action == Action::Load;
        if is_empty && image.status == 0 {
            return Ok(Some(call.results.iter().map(|&ty| self.nodes.undef(ty)).collect()));
        }
        let dmask = if is_empty { 1 } else { image.dmask };
        let dwords = u32::from(shape.claimed_dwords(dmask, d16, self.target));
        let mut policy = self.access_policy(memory.action, image.policy);
        policy.set(CachePolicy::GLC, policy.contains(CachePolicy::GLC) || shape.kind == ImageKind::Atomic);
        let mut fields = fields
            .value(Field::Descriptor, self.nodes.bitcast(image.descriptor, Type::tuple(8)))
            .number(Field::Dmask, dmask.into())
            .number(Field::Policy, policy.bits() as u32)
            .number(Field::Tfe, image.status as u32 & 1)
            .number(Field::Lwe, image.status as u32 >> 1);
        if let Some(sampler) = image.sampler {
            fields = fields.value(Field::Sampler, self.nodes.bitcast(sampler, Type::V4I32));
        }
        if !image.data.is_empty() {
            let Some(data) = self.image_data(image.data, d16, dwords)? else { return Ok(None) };
            fields = fields.value(Field::Data, data);
        }
        let dwords = dwords + u32::from(image.status != 0);
        if let Some(form) = opcode.relative(Relation::WithStatus).filter(|_| image.status != 0) {
            (opcode, fields) = (form, fields.value(Field::Old, self.zeros(dwords)));
        }
        let ty = if memory.action == Action::Store { Type::VOID } else { Type::tuple(dwords) };
        let is_invariant = shape.is_query();
        let access = self.descriptor_access(memory.action, image.policy, is_invariant, call);
        let node = self.machine(opcode, ty, fields, Some(access));
        let Some(&wanted) = call.results.first().filter(|_| ty != Type::VOID) else {
            return Ok((ty == Type::VOID).then(Nodes::new));
        };
        let given = u32::from(shape.data_dwords(dmask, d16, self.target));
        let words: Nodes = (0..given).map(|index| self.nodes.dword(node, index)).collect();
        let Some(value) = self.image_result(words, wanted, d16)? else { return Ok(None) };
        let status = (call.results.len() > 1)
            .then(|| if image.status == 0 { self.nodes.word(0) } else { self.nodes.dword(node, given) });
        Ok(Some([value].into_iter().chain(status).collect()))
    }

    /// The registers of a store or an atomic. Values that `dmask` has no bit for are left out.
    fn image_data(&mut self, data: &[NodeId], d16: bool, dwords: u32) -> Result<Option<NodeId>> {
        let mut words = Nodes::new();
        for &value in data {
            let is_unpacked = d16 && self.target.has(Feature::UnpackedD16);
            for part in if is_unpacked { self.lanes(value) } else { smallvec::smallvec![value] } {
                words.extend(self.dwords(part, Op::Anyext)?);
            }
        }
        words.resize(dwords as usize, self.nodes.undef(Type::I32));
        Ok(matches!(self.nodes.ty(data[0]).bits(), 16 | 32 | 64).then(|| self.nodes.tuple(&words)))
    }

    /// The value of this type, whose lanes past those that were loaded are undefined.
    fn image_result(&mut self, mut words: Nodes, ty: Type, d16: bool) -> Result<Option<NodeId>> {
        if !matches!(ty.bits(), 16 | 32 | 64) {
            return Ok(None);
        }
        let is_unpacked = d16 && self.target.has(Feature::UnpackedD16);
        words.resize(if is_unpacked { ty.lanes() } else { ty.dwords() } as usize, self.nodes.undef(Type::I32));
        if !is_unpacked {
            return self.join_bits(&words, ty).map(Some);
        }
        let lanes = words.iter().map(|&word| self.join_bits(&[word], ty.element())).collect::<Result<Nodes>>()?;
        Ok(Some(self.vector(&lanes)))
    }
}
