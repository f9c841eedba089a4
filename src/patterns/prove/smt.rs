//! Writes a claim as a query on bit vectors that is satisfiable only if the claim may be wrong.
//!
//! Node `n` has a value `vn`, and `dn` says that it is not poison. An operation that is not spelled out here is an
//! unknown function, so a proof holds whatever it computes.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::claim::Claim;
use super::formula::{Formula, Node, Symbolic};
use crate::ops::{Op, Type};

fn number(value: impl Into<u128>, bits: u32) -> String {
    format!("(_ bv{} {bits})", value.into() & super::formula::ones(bits))
}

fn extract(value: &str, high: u32, low: u32) -> String {
    format!("((_ extract {high} {low}) {value})")
}

fn resize(value: &str, from: u32, to: u32, extension: &str) -> String {
    if to <= from { extract(value, to - 1, 0) } else { format!("((_ {extension}_extend {}) {value})", to - from) }
}

fn join(operator: &str, operands: impl Iterator<Item = String>) -> String {
    operands.reduce(|a, b| format!("({operator} {a} {b})")).unwrap_or_default()
}

/// How products of 32 and 64 bits are stated. A solver can rarely tell that two multipliers agree bit by bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Products {
    /// By long multiplication, from an unknown commutative product of two words that is right for 0, 1 and all ones.
    Abstract,
    /// The same from the true product, to test the long multiplication.
    #[cfg(test)]
    Long,
    Exact,
}

const PRODUCT: &str = "
(define-fun wide ((a Word)) (_ BitVec 64) ((_ zero_extend 32) a))
(define-fun low ((a (_ BitVec 64))) Word ((_ extract 31 0) a))
(define-fun high ((a (_ BitVec 64))) Word ((_ extract 63 32) a))
(define-fun ordered ((a Word) (b Word)) (_ BitVec 64)
  (ite (= a #x00000000) (wide a) (ite (= a #x00000001) (wide b)
    (ite (= b #xffffffff) (bvsub (concat a #x00000000) (wide a)) (times a b)))))
(define-fun product ((a Word) (b Word)) (_ BitVec 64) (ite (bvule a b) (ordered a b) (ordered b a)))
(define-fun mul32 ((a Word) (b Word)) Word (low (product a b)))
(define-fun mulhu32 ((a Word) (b Word)) Word (high (product a b)))
(define-fun mulhs32 ((a Word) (b Word)) Word
  (bvsub (mulhu32 a b) (bvadd (ite (bvslt a #x00000000) b #x00000000) (ite (bvslt b #x00000000) a #x00000000))))
(define-fun mul64 ((a (_ BitVec 64)) (b (_ BitVec 64))) (_ BitVec 64)
  (concat (bvadd (mulhu32 (low a) (low b)) (mul32 (low a) (high b)) (mul32 (high a) (low b))) (mul32 (low a) (low b))))
";

pub fn is_word_product(op: Op, ty: Type) -> bool {
    matches!((op, ty), (Op::Mul, Type::I32 | Type::I64) | (Op::Mulhu | Op::Mulhs, Type::I32))
}

fn prelude(products: Products) -> String {
    let times = match products {
        Products::Abstract => "(declare-fun times (Word Word) (_ BitVec 64))",
        #[cfg(test)]
        Products::Long => {
            "(define-fun times ((a Word) (b Word)) (_ BitVec 64) (bvmul (concat #x00000000 a) (concat #x00000000 b)))"
        }
        Products::Exact => return String::new(),
    };
    format!("(define-sort Word () (_ BitVec 32))\n{times}{PRODUCT}")
}

pub fn query(claim: &Claim, products: Products) -> String {
    let mut text = definitions(&claim.formula, products);
    for Symbolic { node, .. } in &claim.assumptions {
        let _ = writeln!(text, "(assert (and d{node} (= v{node} #b1)))");
    }
    let right = claim.right.node;
    let differs =
        |&Symbolic { node, .. }: &Symbolic| format!("(and d{node} (not (and d{right} (= v{node} v{right}))))");
    let unmet = claim.obligations.iter().map(|it| format!("(not (and d{0} (= v{0} #b1)))", it.holds.node));
    let failures = unmet.chain([join("and", claim.left.iter().map(differs))]);
    let _ = writeln!(text, "(assert d{})\n(assert {})", claim.left[0].node, join("or", failures));
    text
}

pub fn definitions(formula: &Formula, products: Products) -> String {
    let (mut functions, mut text) = (BTreeSet::new(), String::new());
    for (index, (node, bits)) in formula.nodes.iter().enumerate() {
        let (value, defined) = match node {
            Node::Input(input) => {
                functions.insert(format!("(declare-const x{input} (_ BitVec {bits}))\n"));
                (format!("x{input}"), "true".into())
            }
            Node::Constant(value) => (number(*value, *bits), "true".into()),
            Node::Poison => (number(0u8, *bits), "false".into()),
            Node::Defined(node) => (format!("(ite d{node} #b1 #b0)"), "true".into()),
            Node::Apply(Op::Select, _, operands) => {
                let [c, a, b] = [0, 1, 2].map(|index| operands[index].node);
                (format!("(ite (= v{c} #b1) v{a} v{b})"), format!("(and d{c} (ite (= v{c} #b1) d{a} d{b}))"))
            }
            Node::Apply(op, ty, operands) if products != Products::Exact && is_word_product(*op, *ty) => {
                let [a, b] = [0, 1].map(|index| operands[index].node);
                (format!("({}{bits} v{a} v{b})", op.name()), format!("(and d{a} d{b})"))
            }
            Node::Apply(op, ty, operands) => {
                let (value, defined) =
                    operation(*op, *ty, operands).unwrap_or_else(|| unknown(*op, *ty, operands, &mut functions));
                (
                    value,
                    format!(
                        "(and {defined}{})",
                        operands.iter().map(|operand| format!(" d{}", operand.node)).collect::<String>()
                    ),
                )
            }
        };
        let _ = writeln!(
            text,
            "(define-fun v{index} () (_ BitVec {bits}) {value}) (define-fun d{index} () Bool {defined})"
        );
    }
    prelude(products) + &functions.into_iter().collect::<String>() + &text
}

fn unknown(op: Op, ty: Type, operands: &[Symbolic], functions: &mut BTreeSet<String>) -> (String, String) {
    let list = |each: &dyn Fn(&Symbolic) -> String| operands.iter().map(each).collect::<String>();
    let name = format!("{}.{ty}{}", op.name(), list(&|operand| format!(".{}", operand.ty)));
    let sorts = list(&|operand| format!(" (_ BitVec {})", operand.ty.total_bits()));
    functions.insert(format!(
        "(declare-fun {name} (Bool{sorts}) (_ BitVec {})) (declare-fun {name}.ok (Bool{sorts}) Bool)\n",
        ty.total_bits()
    ));
    let arguments = list(&|operand| format!(" v{}", operand.node));
    let defined =
        if matches!(op, Op::Fptoui | Op::Fptosi) { format!("({name}.ok true{arguments})") } else { "true".into() };
    (format!("({name} true{arguments})"), defined)
}

/// The value of an operation, and when it is not poison.
fn operation(op: Op, ty: Type, operands: &[Symbolic]) -> Option<(String, String)> {
    let names: Vec<_> = operands.iter().map(|operand| format!("v{}", operand.node)).collect();
    let (bits, a, b) = (operands.first()?.ty.total_bits(), &names[0], &names[names.len().min(2) - 1]);
    let (zero, all, least) = (number(0u8, bits), format!("(bvnot {})", number(0u8, bits)), sign_bit(bits));
    let amount_bits = operands.get(1).map_or(bits, |amount| amount.ty.total_bits());
    let shifted = |shift: &str, value: &str, amount: &str| {
        format!("({shift} {value} {})", resize(amount, amount_bits, bits, "zero"))
    };
    let in_range =
        format!("(bvult {} {})", resize(b, amount_bits, amount_bits + 16, "zero"), number(bits, amount_bits + 16));
    let divisible = format!("(and (distinct {b} {zero}) (not (and (= {a} {least}) (= {b} {all}))))");
    Some(match op {
        Op::Shl | Op::Lshr | Op::Ashr => (shifted(&format!("bv{}", op.name()), a, b), in_range),
        Op::Udiv | Op::Urem => (format!("(bv{} {a} {b})", op.name()), format!("(distinct {b} {zero})")),
        Op::Sdiv | Op::Srem => (format!("(bv{} {a} {b})", op.name()), divisible),
        Op::CtlzNonzero | Op::CttzNonzero => {
            (first_one(a, bits, op == Op::CtlzNonzero, bits, zero.clone()), format!("(distinct {a} {zero})"))
        }
        Op::AssumeUnsigned => (a.clone(), format!("(or (not {in_range}) (= {} {zero}))", shifted("bvlshr", a, b))),
        Op::AssumeSigned => {
            let high = shifted("bvashr", a, &format!("(bvsub {b} {})", number(1u8, amount_bits)));
            (
                a.clone(),
                format!(
                    "(and (distinct {b} {}) (or (not {in_range}) (= {high} {zero}) (= {high} {all})))",
                    number(0u8, amount_bits)
                ),
            )
        }
        _ => (arithmetic(op, bits, a, b).or_else(|| bitwise(op, ty.total_bits(), bits, &names))?, "true".into()),
    })
}

fn sign_bit(bits: u32) -> String {
    format!("(bvshl {} {})", number(1u8, bits), number(bits - 1, bits))
}

fn arithmetic(op: Op, bits: u32, a: &str, b: &str) -> Option<String> {
    let (zero, least) = (number(0u8, bits), sign_bit(bits));
    let wide = |operator, extension, to| {
        format!("({operator} {} {})", resize(a, bits, to, extension), resize(b, bits, to, extension))
    };
    let high_product = |extension| extract(&wide("bvmul", extension, 2 * bits), 2 * bits - 1, bits);
    let saturated = |operator| {
        let (exact, plain) = (wide(operator, "sign", bits + 1), format!("({operator} {a} {b})"));
        format!(
            "(ite (= {exact} ((_ sign_extend 1) {plain})) {plain} (ite (bvslt {a} {zero}) {least} (bvnot {least})))"
        )
    };
    Some(match op {
        Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor => format!("(bv{} {a} {b})", op.name()),
        Op::Ult | Op::Ule | Op::Ugt | Op::Uge | Op::Slt | Op::Sle | Op::Sgt | Op::Sge => {
            format!("(ite (bv{} {a} {b}) #b1 #b0)", op.name())
        }
        Op::Eq => format!("(ite (= {a} {b}) #b1 #b0)"),
        Op::Ne => format!("(ite (= {a} {b}) #b0 #b1)"),
        Op::Mulhu => high_product("zero"),
        Op::Mulhs => high_product("sign"),
        Op::Umin => format!("(ite (bvult {a} {b}) {a} {b})"),
        Op::Umax => format!("(ite (bvult {a} {b}) {b} {a})"),
        Op::Smin => format!("(ite (bvslt {a} {b}) {a} {b})"),
        Op::Smax => format!("(ite (bvslt {a} {b}) {b} {a})"),
        Op::Abs => format!("(ite (bvslt {a} {zero}) (bvneg {a}) {a})"),
        Op::Uaddsat => format!("(ite (bvult (bvadd {a} {b}) {a}) (bvnot {zero}) (bvadd {a} {b}))"),
        Op::Usubsat => format!("(ite (bvult {a} {b}) {zero} (bvsub {a} {b}))"),
        Op::Saddsat => saturated("bvadd"),
        Op::Ssubsat => saturated("bvsub"),
        Op::Fneg => format!("(bvxor {a} {least})"),
        Op::Fabs => format!("(bvand {a} (bvnot {least}))"),
        Op::Copysign => format!("(bvor (bvand {a} (bvnot {least})) (bvand {b} {least}))"),
        _ => return None,
    })
}

fn bitwise(op: Op, result: u32, bits: u32, operands: &[String]) -> Option<String> {
    let a = &operands[0];
    let reversed = |width: u32| {
        join("concat", (0..bits / width).map(|index| extract(a, index * width + width - 1, index * width)))
    };
    let funnel = |shift| {
        let amount = resize(&format!("(bvurem {} {})", operands[2], number(bits, bits)), bits, 2 * bits, "zero");
        format!("({shift} (concat {a} {}) {amount})", operands[1])
    };
    Some(match op {
        Op::Trunc | Op::Zext => resize(a, bits, result, "zero"),
        Op::Sext => resize(a, bits, result, "sign"),
        Op::Fshl => extract(&funnel("bvshl"), 2 * bits - 1, bits),
        Op::Fshr => extract(&funnel("bvlshr"), bits - 1, 0),
        Op::Ctpop => join("bvadd", (0..bits).map(|bit| resize(&extract(a, bit, bit), 1, bits, "zero"))),
        Op::Ctlz | Op::Cttz => first_one(a, bits, op == Op::Ctlz, result, number(bits, result)),
        Op::Ffbh | Op::Ffbl => first_one(a, bits, op == Op::Ffbh, result, number(u128::MAX, result)),
        Op::FfbhSigned => {
            let differing = format!("(bvxor {a} (bvashr {a} {}))", number(bits - 1, bits));
            first_one(&differing, bits, true, result, number(u128::MAX, result))
        }
        Op::Bswap if bits.is_multiple_of(8) => reversed(8),
        Op::Bitreverse => reversed(1),
        _ => return None,
    })
}

/// How many zeros come before the first one, as a number of `result` bits, or `otherwise`.
fn first_one(value: &str, bits: u32, from_top: bool, result: u32, otherwise: String) -> String {
    (0..bits).rev().fold(otherwise, |rest, count| {
        let bit = if from_top { bits - 1 - count } else { count };
        format!("(ite (= {} #b1) {} {rest})", extract(value, bit, bit), number(count, result))
    })
}
