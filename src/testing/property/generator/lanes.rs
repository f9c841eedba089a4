//! Random operations across lanes, each of which is defined whichever lanes are active.

use super::{Generator, TypedOperand, spell};
use crate::forms::ir::{Scalar, Type};

/// The smallest wave.
const LANES: u32 = 32;

impl Generator {
    pub(super) fn across_lanes(&mut self, ty: Type, depth: u32) -> TypedOperand {
        let wide = Type::Vector(Scalar::Int(32), 3);
        let moved = self.pick(&[Type::I32, Type::I32, Type::I32, Type::I64, Type::int(16), wide]);
        let result = match self.random.u32(..if self.features.permutes { 11 } else { 7 }) {
            0 => self.ballot(depth),
            1 => self.rank(depth),
            2 => self.first_lane(moved, depth),
            3 => self.read_lane(moved, depth),
            4 | 5 => self.write_lane(moved, depth),
            6 => self.swizzle(depth),
            7 | 8 => self.dpp(depth),
            _ => self.permute(depth),
        };
        self.convert(&result, ty)
    }

    /// Of an intrinsic on dwords, whose name has no type.
    fn call_on_words(&mut self, name: &str, arguments: &[&TypedOperand]) -> TypedOperand {
        let call = self.intrinsic(&spell(Type::I32), name, &[], arguments);
        self.emit(Type::I32, call)
    }

    fn ballot(&mut self, depth: u32) -> TypedOperand {
        let [vote] = self.operands(Type::I1, depth);
        self.call(Type::I64, "amdgcn.ballot", &[&vote])
    }

    /// How many lower lanes vote yes.
    fn rank(&mut self, depth: u32) -> TypedOperand {
        let votes = self.ballot(depth);
        let high = self.binary("lshr", &votes, &self.number(Type::I64, 32));
        let [low, high] = [votes, high].map(|half| self.cast("trunc", &half, Type::I32));
        let count = self.call_on_words("amdgcn.mbcnt.lo", &[&low, &self.number(Type::I32, 0)]);
        self.call_on_words("amdgcn.mbcnt.hi", &[&high, &count])
    }

    fn first_lane(&mut self, ty: Type, depth: u32) -> TypedOperand {
        let [value] = self.operands(ty, depth);
        self.call(ty, "amdgcn.readfirstlane", &[&value])
    }

    /// From the last active lane.
    fn read_lane(&mut self, ty: Type, depth: u32) -> TypedOperand {
        let [value] = self.operands(ty, depth);
        let active = self.call(Type::I64, "amdgcn.ballot", &[&self.number(Type::I1, 1)]);
        let above = self.call(Type::I64, "ctlz", &[&active, &self.number(Type::I1, 0)]);
        let above = self.cast("trunc", &above, Type::I32);
        let lane = self.binary("sub", &self.number(Type::I32, 63), &above);
        self.call(ty, "amdgcn.readlane", &[&value, &lane])
    }

    /// To a lane that may well be off.
    fn write_lane(&mut self, ty: Type, depth: u32) -> TypedOperand {
        let value = if self.one_in(2) { self.any_constant(ty) } else { self.first_lane(ty, depth) };
        let ([old], lane) = (self.operands(ty, depth), self.index_below(LANES.min(self.items)));
        let lane = if self.one_in(2) || lane.name.starts_with('%') {
            self.call(Type::I32, "amdgcn.readfirstlane", &[&lane])
        } else {
            lane
        };
        self.call(ty, "amdgcn.writelane", &[&value, &lane, &old])
    }

    fn swizzle(&mut self, depth: u32) -> TypedOperand {
        let pattern = if self.one_in(2) { self.random.u128(..0x8000) } else { self.random.u128(0x8000..0x8100) };
        let [value] = self.operands(Type::I32, depth);
        self.call_on_words("amdgcn.ds.swizzle", &[&value, &self.number(Type::I32, pattern)])
    }

    /// With the controls that every GPU with DPP has.
    fn dpp(&mut self, depth: u32) -> TypedOperand {
        let ty = self.pick(&[Type::I32, Type::I32, Type::I64]);
        let [old, source] = self.operands(ty, depth);
        let (quads, distance) = (self.random.u128(..0x100), self.random.u128(1..16));
        let control = self.pick(&[quads, 0x100 + distance, 0x110 + distance, 0x120 + distance, 0x140, 0x141]);
        let [rows, banks] = [(); 2].map(|()| if self.one_in(3) { self.random.u128(..16) } else { 15 });
        let [control, rows, banks] = [control, rows, banks].map(|field| self.number(Type::I32, field));
        let reads_zero = self.any_constant(Type::I1);
        self.call(ty, "amdgcn.update.dpp", &[&old, &source, &control, &rows, &banks, &reads_zero])
    }

    fn permute(&mut self, depth: u32) -> TypedOperand {
        let ([value], lane) = (self.operands(Type::I32, depth), self.mixed());
        let address = self.binary("shl", &lane, &self.number(Type::I32, 2));
        let name = self.pick(&["amdgcn.ds.permute", "amdgcn.ds.bpermute"]);
        self.call_on_words(name, &[&address, &value])
    }

    /// Turns off no lane, a few, or all that come here.
    pub(super) fn kill(&mut self) {
        self.is_uniform = self.one_in(4);
        let mut stays = self.condition();
        if !self.one_in(4) {
            let other = self.condition();
            stays = self.binary("or", &stays, &other);
        }
        let call = self.intrinsic("void", "amdgcn.kill", &[], &[&stays]);
        self.line(call);
    }
}
