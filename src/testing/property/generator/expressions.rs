//! Random expressions that are never poison, and whose floating-point operations have one right result.

use super::{Generator, TypedOperand, spell};
use crate::forms::ir::{Scalar, Type};
use crate::ops;

fn integers(ty: Type, bits: u32) -> Type {
    ty.with_element(Scalar::Int(bits as u16))
}

fn scalar_text(element: Scalar, bits: u128) -> String {
    match element {
        Scalar::Half => format!("0xH{bits:04X}"),
        Scalar::Float => format!("0x{:016X}", f64::from(f32::from_bits(bits as u32)).to_bits()),
        Scalar::Double => format!("0x{bits:016X}"),
        _ => (bits & u128::MAX >> (128 - element.bits())).to_string(),
    }
}

fn constant(ty: Type, mut lane: impl FnMut() -> u128) -> TypedOperand {
    let element = ty.element().expect("a constant is a scalar or a vector");
    let mut text = || scalar_text(element, lane());
    if !ty.is_vector() {
        return TypedOperand { ty, name: text() };
    }
    let lanes: Vec<_> = (0..ty.lanes()).map(|_| format!("{} {}", spell(Type::Scalar(element)), text())).collect();
    TypedOperand { ty, name: format!("<{}>", lanes.join(", ")) }
}

impl Generator {
    /// The same bits in every lane.
    pub(super) fn number(&self, ty: Type, bits: u128) -> TypedOperand {
        constant(ty, || bits)
    }

    pub(super) fn any_constant(&mut self, ty: Type) -> TypedOperand {
        let lane = |this: &mut Self| {
            if ty.is_int() {
                return this.bits(ty.element_bits());
            }
            let any = f64::from(this.random.i32(-999..999)) / 7.0;
            let number =
                this.pick(&[any, any, 0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -4.0, 3e-7, 1e-40, 65504.0, f64::INFINITY]);
            ops::float_from_f64(ops::Type::float(ty.element_bits()), number).into()
        };
        let (is_splat, first) = (self.one_in(2), lane(self));
        constant(ty, || if is_splat { first } else { lane(self) })
    }

    pub(super) fn binary(&mut self, op: &str, left: &TypedOperand, right: &TypedOperand) -> TypedOperand {
        self.emit(left.ty, format!("{op} {left}, {}", right.name))
    }

    pub(super) fn compare(&mut self, op: &str, left: &TypedOperand, right: &TypedOperand) -> TypedOperand {
        TypedOperand { ty: integers(left.ty, 1), ..self.binary(op, left, right) }
    }

    pub(super) fn select(
        &mut self,
        condition: &TypedOperand,
        if_true: &TypedOperand,
        if_false: &TypedOperand,
    ) -> TypedOperand {
        self.emit(if_true.ty, format!("select {condition}, {if_true}, {if_false}"))
    }

    pub(super) fn cast(&mut self, op: &str, value: &TypedOperand, ty: Type) -> TypedOperand {
        if value.ty == ty { value.clone() } else { self.emit(ty, format!("{op} {value} to {}", spell(ty))) }
    }

    /// The value with a number in place of each NaN, whose bits are not defined.
    pub(super) fn without_nans(&mut self, value: &TypedOperand) -> TypedOperand {
        if !value.ty.is_float() {
            return value.clone();
        }
        let (is_nan, other) = (self.compare("fcmp uno", value, value), self.any_constant(value.ty));
        self.select(&is_nan, &other, value)
    }

    /// Some value of a type that depends on a given one.
    pub(super) fn convert(&mut self, value: &TypedOperand, ty: Type) -> TypedOperand {
        let from = value.ty;
        if from != ty
            && from.bits() == ty.bits()
            && (!self.one_in(3) || from.with_element(Scalar::Half) != ty.with_element(Scalar::Half))
        {
            let value = self.without_nans(value);
            let cast = self.cast("bitcast", &value, ty);
            return self.without_nans(&cast);
        }
        if from.with_element(Scalar::Half) != ty.with_element(Scalar::Half) {
            return self.reshape(value, ty);
        }
        let is_signed = usize::from(self.one_in(2));
        let narrows = from.element_bits() > ty.element_bits();
        match (from.is_float(), ty.is_float()) {
            (false, false) => self.cast(if narrows { "trunc" } else { ["zext", "sext"][is_signed] }, value, ty),
            (true, true) => self.cast(if narrows { "fptrunc" } else { "fpext" }, value, ty),
            (false, true) => self.cast(["uitofp", "sitofp"][is_signed], value, ty),
            (true, false) if self.one_in(2) => {
                let call = self.intrinsic(&spell(ty), ["fptoui.sat", "fptosi.sat"][is_signed], &[ty, from], &[value]);
                self.emit(ty, call)
            }
            (true, false) => {
                let limit =
                    ops::float_from_f64(ops::Type::float(from.element_bits()), 2f64.powi(ty.element_bits() as i32 - 1));
                let magnitude = self.call(from, "fabs", &[value]);
                let fits = self.compare("fcmp olt", &magnitude, &self.number(from, limit.into()));
                let whole = self.cast(["fptoui", "fptosi"][is_signed], [&magnitude, value][is_signed], ty);
                self.select(&fits, &whole, &self.number(ty, 0))
            }
        }
    }

    /// A conversion between different numbers of lanes.
    fn reshape(&mut self, value: &TypedOperand, ty: Type) -> TypedOperand {
        let element = value.ty.element().expect("a scalar or a vector");
        let shaped = ty.with_element(element);
        let reshaped = if !ty.is_vector() {
            let index = self.index_below(value.ty.lanes());
            self.emit(shaped, format!("extractelement {value}, {index}"))
        } else if !value.ty.is_vector() {
            let (others, index) = (self.any_constant(shaped), self.index_below(ty.lanes()));
            self.emit(shaped, format!("insertelement {others}, {value}, {index}"))
        } else {
            self.shuffle(value, value, shaped)
        };
        self.convert(&reshaped, ty)
    }

    fn shuffle(&mut self, first: &TypedOperand, second: &TypedOperand, ty: Type) -> TypedOperand {
        let mask = constant(integers(ty, 32), || self.random.u128(..2 * u128::from(first.ty.lanes())));
        self.emit(ty, format!("shufflevector {first}, {second}, {mask}"))
    }

    /// An `i32` below a limit: a constant, or not.
    pub(super) fn index_below(&mut self, limit: u32) -> TypedOperand {
        if !self.one_in(3) {
            let index = self.random.u32(..limit);
            return self.number(Type::I32, index.into());
        }
        let value = self.mixed();
        self.reduce(&value, limit)
    }

    fn reduce(&mut self, value: &TypedOperand, limit: u32) -> TypedOperand {
        let (op, operand) = if limit.is_power_of_two() { ("and", limit - 1) } else { ("urem", limit) };
        self.binary(op, value, &self.number(value.ty, operand.into()))
    }

    /// An `i32` that takes many values, at little cost.
    pub(super) fn mixed(&mut self) -> TypedOperand {
        let name = if self.is_uniform { self.pick(&["%a", "%b"]) } else { "%id" };
        let seed = TypedOperand { ty: Type::I32, name: name.to_owned() };
        match self.variable(|ty| ty.is_int() && !ty.is_vector()) {
            Some(value) if !self.one_in(4) => {
                let value = self.convert(&value, Type::I32);
                self.binary("add", &value, &seed)
            }
            _ => seed,
        }
    }

    fn variable(&mut self, fits: impl Fn(Type) -> bool) -> Option<TypedOperand> {
        let usable = self
            .variables
            .iter()
            .filter(|variable| fits(variable.value.ty) && (variable.is_uniform || !self.is_uniform));
        self.random.choice(usable.map(|variable| &variable.value).collect::<Vec<_>>()).cloned()
    }

    pub(super) fn leaf(&mut self, ty: Type) -> TypedOperand {
        match self.random.u32(..8) {
            0 | 1 => self.any_constant(ty),
            2 => self.read_memory(ty),
            choice => match self.variable(|other| other == ty && choice > 3).or_else(|| self.variable(|_| true)) {
                Some(value) => self.convert(&value, ty),
                None => self.input(ty),
            },
        }
    }

    pub(super) fn operands<const N: usize>(&mut self, ty: Type, depth: u32) -> [TypedOperand; N] {
        [(); N].map(|()| {
            let depth = self.random.u32(..depth);
            self.expression(ty, depth)
        })
    }

    pub(super) fn expression(&mut self, ty: Type, depth: u32) -> TypedOperand {
        if depth == 0 {
            return self.leaf(ty);
        }
        if self.may_cross_lanes && self.one_in(4) {
            return self.across_lanes(ty, depth);
        }
        match self.random.u32(..12) {
            0 => {
                let [first, second] = self.operands(ty, depth);
                let shape = if self.one_in(2) { integers(ty, 1) } else { Type::I1 };
                let [condition] = self.operands(shape, depth);
                self.select(&condition, &first, &second)
            }
            1 | 2 => {
                let from = if self.one_in(3) { self.any_type() } else { self.like(ty) };
                let [value] = self.operands(from, depth);
                self.convert(&value, ty)
            }
            3 if ty.is_vector() => {
                let from = self.vector_of(ty.element().expect("a vector"));
                let [first, second] = self.operands(from, depth);
                self.shuffle(&first, &second, ty)
            }
            4 if ty.is_vector() => {
                let ([vector], index) = (self.operands(ty, depth), self.index_below(ty.lanes()));
                let [element] = self.operands(Type::Scalar(ty.element().expect("a vector")), depth);
                self.emit(ty, format!("insertelement {vector}, {element}, {index}"))
            }
            5 if self.may_call() && self.one_in(3) => self.call_helper(ty),
            6.. if ty.element_bits() == 1 => self.comparison(ty, depth),
            _ if ty.is_float() => self.float_operation(ty, depth),
            _ => self.integer_operation(ty, depth),
        }
    }

    /// Another type with the same lanes.
    fn like(&mut self, ty: Type) -> Type {
        let element = self.element();
        ty.with_element(if element.bits() * ty.lanes() > 512 { Scalar::Int(32) } else { element })
    }

    fn comparison(&mut self, ty: Type, depth: u32) -> TypedOperand {
        let from = self.like(ty);
        let [left, right] = self.operands(from, depth);
        let op = if from.is_float() {
            format!(
                "fcmp {}",
                self.pick(&[
                    "oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une", "ult", "ule", "ugt", "uge", "uno"
                ])
            )
        } else {
            format!("icmp {}", self.pick(&["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]))
        };
        self.compare(&op, &left, &right)
    }

    fn integer_operation(&mut self, ty: Type, depth: u32) -> TypedOperand {
        let ([first, second], bits) = (self.operands(ty, depth), ty.element_bits());
        match self.random.u32(..20) {
            0..=3 => {
                let (op, fixed) = (self.pick(&["shl", "lshr", "ashr"]), self.random.u32(..bits));
                let amount = if self.one_in(2) { self.number(ty, fixed.into()) } else { self.reduce(&second, bits) };
                self.binary(op, &first, &amount)
            }
            4 if bits > 1 => self.division(&first, &second),
            5 | 6 => {
                let name = self.pick(&["umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"]);
                self.call(ty, name, &[&first, &second])
            }
            7 => match self.pick(&["ctpop", "bitreverse", "bswap", "abs", "ctlz", "cttz"]) {
                "bswap" if bits % 16 != 0 => self.emit(ty, format!("freeze {first}")),
                name @ ("abs" | "ctlz" | "cttz") => self.call(ty, name, &[&first, &self.number(Type::I1, 0)]),
                name => self.call(ty, name, &[&first]),
            },
            8 => {
                let (name, amount, low) = (self.pick(&["fshl", "fshr"]), self.leaf(ty), self.pick(&[&first, &second]));
                self.call(ty, name, &[&first, low, &amount])
            }
            9 if bits <= 64 && !ty.is_vector() => {
                let name = format!("{}.with.overflow", self.pick(&["uadd", "sadd", "usub", "ssub", "umul", "smul"]));
                let pair = format!("{{ {}, i1 }}", spell(ty));
                let call = self.intrinsic(&pair, &name, &[ty], &[&first, &second]);
                let both = self.emit(ty, call);
                let [value, flag] = [(ty, 0), (Type::I1, 1)]
                    .map(|(ty, field)| self.emit(ty, format!("extractvalue {pair} {}, {field}", both.name)));
                let flag = self.convert(&flag, ty);
                self.binary("add", &value, &flag)
            }
            10 | 11 if (4..=64).contains(&bits) => self.narrow_operation(&first, &second),
            _ => {
                let op = self.pick(&["add", "add", "sub", "mul", "and", "or", "xor"]);
                self.binary(op, &first, &second)
            }
        }
    }

    fn division(&mut self, dividend: &TypedOperand, divisor: &TypedOperand) -> TypedOperand {
        let ty = dividend.ty;
        let divisor = if self.one_in(2) {
            constant(ty, || self.bits(ty.element_bits()).clamp(1, (u128::MAX >> (128 - ty.element_bits())) - 1))
        } else {
            let next = self.binary("add", divisor, &self.number(ty, 1));
            let is_safe = self.compare("icmp ugt", &next, &self.number(ty, 1));
            self.select(&is_safe, divisor, &self.number(ty, 1))
        };
        let op = self.pick(&["udiv", "sdiv", "urem", "srem"]);
        self.binary(op, dividend, &divisor)
    }

    /// An operation on operands with few significant bits, with the flags that this earns it.
    fn narrow_operation(&mut self, first: &TypedOperand, second: &TypedOperand) -> TypedOperand {
        let (ty, bits) = (first.ty, first.ty.element_bits());
        let any = self.random.u32(2..bits);
        let (drop, is_signed) = (self.pick(&[any, any, bits.saturating_sub(24).max(2), bits / 2]), self.one_in(3));
        let [low, other] = [first, second]
            .map(|value| self.binary(if is_signed { "ashr" } else { "lshr" }, value, &self.number(ty, drop.into())));
        match (self.random.u32(..4), is_signed) {
            (0, false) => self.binary("add nuw nsw", &low, &other),
            (1, false) => {
                let high = self.binary("shl", second, &self.number(ty, (bits - drop).into()));
                self.binary("or disjoint", &low, &high)
            }
            (0 | 1, true) => self.binary("sub nsw", &low, &other),
            (2, _) => self.binary("mul", &low, &other),
            _ => self.division(&low, &other),
        }
    }

    fn float_operation(&mut self, ty: Type, depth: u32) -> TypedOperand {
        let [first, second] = self.operands(ty, depth);
        match self.random.u32(..10) {
            0 => self.emit(ty, format!("fneg {first}")),
            1 | 2 => {
                let name = self.pick(&["fabs", "fabs", "sqrt", "floor", "ceil", "trunc", "rint", "round"]);
                self.call(ty, name, &[&first])
            }
            3 => {
                // Adding zero turns -0 into +0.
                let [first, second] = [first, second].map(|value| self.binary("fadd", &value, &self.number(ty, 0)));
                let name = self.pick(&["minnum", "maxnum", "minimum", "maximum"]);
                self.call(ty, name, &[&first, &second])
            }
            4 => {
                let sign = self.without_nans(&second);
                self.call(ty, "copysign", &[&first, &sign])
            }
            5 => {
                let [addend] = self.operands(ty, depth);
                self.call(ty, "fma", &[&first, &second, &addend])
            }
            _ => {
                let op = self.pick(&["fadd", "fadd", "fsub", "fmul", "fmul", "fdiv"]);
                self.binary(op, &first, &second)
            }
        }
    }
}
