//! The checker catches wrong rules, accepts right ones, and its two engines agree.

use super::formula::{Formula, Role, ones};
use super::smt::Products;
use super::solver::{Answer, solve};
use super::{Prover, Status, smt};
use crate::matcher::Rules;
use crate::ops::{FloatMode, Op, Slot, Type};
use crate::patterns::check::check;

fn status(rule: &str, prover: Prover) -> (Status, String) {
    let text = format!("def Mine : {rule}");
    let rules = Rules::load(&["mine.td"], &mut |_| Ok(text.clone())).unwrap_or_else(|report| panic!("{report}"));
    let records = rules.records();
    let finding = check(&rules, &records, records.get("Mine").into_iter(), prover).remove(0);
    (finding.status, finding.reason)
}

/// A right rule, and the edit that makes it wrong.
const SEEDED: [(&str, &str, &str); 44] = [
    (
        "Pat<(uniform (i32 (select (eq (mul i32:$a, 77), 12345), $x, $y))),
             (with (scc (S_CMP_EQ_U32 (S_MUL_I32 $a, 77), 12345)):$c, (S_CSELECT_B32 $x, (S_MOV_B32 $y), $c))>;",
        "S_MOV_B32 $y",
        "S_ADD_I32 $y, 0",
    ),
    ("Rewrite<(f32 (reassoc (nsz (fadd $a, 0.0)))), $a>;", "(nsz (fadd $a, 0.0))", "(fadd $a, 0.0)"),
    ("Pat<(i32 (readfirstlane $a)), (V_READFIRSTLANE_B32 $a)>;", "V_READFIRSTLANE_B32 $a", "V_READLANE_B32 $a, 0"),
    (
        "Pat<(divergent (i32 (extract v8i32:$v, (uniform $i)))), (V_INDIRECT_REG_READ_MOVREL_B32_V8 $v, (S_MIN_U32 $i, 7))>;",
        "$i, 7",
        "$i, 6",
    ),
    (
        "Pat<(uniform (v16i32 (insert $v, i32:$x, $i))), (S_INDIRECT_REG_WRITE_MOVREL_B32_V16 $v, $x, $i)>;",
        "V16 $v, $x, $i",
        "V16 (v16i32 (S_INDIRECT_REG_WRITE_MOVREL_B32_V16 $v, $x, 15)), $x, $i",
    ),
    ("Rewrite<(i32 (extract (v8i32 (insert $v, i32:$x, 0)), 7)), (extract $v, 7)>;", "(extract $v, 7)", "0"),
    ("Expand<(i1 (select $c, $a, 0)), (and (freeze $a), $c)>;", "(freeze $a)", "$a"),
    ("Rewrite<(f32 (fneg (nsz (fsub $a, $b)))), (fsub $b, $a)>;", "(nsz (fsub $a, $b))", "(fsub $a, $b)"),
    (
        "Rewrite<(f32 (fadd (nsz (fmul $a, $b)), 0.0)), (fadd (fmul $b, $a), 0.0)>;",
        "(fadd (fmul $b, $a), 0.0)",
        "(fmul $b, $a)",
    ),
    (
        "Rewrite<(f32 (reassoc (fmul (reassoc (fmul $a, $b)), $c))), (fmul $a, (fmul $b, $c))>;",
        "(reassoc (fmul $a, $b))",
        "(fmul $a, $b)",
    ),
    (
        "Pat<(f32 (fmed3 (floor $a), 0.0, 1.0)), (clamp (V_FLOOR_F32 $a))> { let Unless = [ClampKeepsNan]; }",
        "ClampKeepsNan",
        "",
    ),
    ("Pat<(unused (i32 (load (LdsAddress $a, $o)))), (DS_READ_B32 $a, $o)>;", "(DS_READ_B32 $a, $o)", "(V_MOV_B32 0)"),
    (
        "Pat<(i32 (sub (folded (update_dpp ?, $a, imm:$c, 15, 15, -1)), $b)), (V_SUB_U32_dpp $b, $a, $b, $c, 15, 15, 1)>;",
        "15, 15, 1",
        "15, 15, 0",
    ),
    (
        "Pat<(uniform (i32 (add $a, imm:$c))), (S_ADDK_I32 $a, $c)> { let When = [(ult (add $c, 0x8000), 0x10000)]; }",
        "0x10000",
        "0x18000",
    ),
    ("Rewrite<(i1 (select $c, $a, 0)), (and (freeze $a), $c)>;", "(freeze $a)", "$a"),
    ("Rewrite<(freeze (freeze $a)), (freeze $a)>;", ")), (freeze $a)", ")), $a"),
    (
        "Pat<(f32 (contract (fadd (contract (fmul $a, $b)), $c))), (V_FMA_F32 $a, $b, $c)>;",
        "(contract (fmul $a, $b))",
        "(fmul $a, $b)",
    ),
    ("Rewrite<(f32 (arcp (fdiv $a, $b))), (fmul $a, (fdiv 1.0, $b))>;", "arcp", "contract"),
    (
        "Rewrite<(f32 (reassoc (fadd (reassoc (fadd $a, $b)), $c))), (fadd $a, (fadd $b, $c))>;",
        "(fadd $b, $c)",
        "(minnum (fadd $b, $c), 100.0)",
    ),
    ("Expand<(f32 (afn (fsqrt $a))), (native_sqrt $a)>;", "(native_sqrt $a)", "(maxnum (native_sqrt $a), 0.0)"),
    ("Pat<(i32 (load (LdsAddress $a, $o))), (DS_READ_B32 $a, $o)>;", "B32 $a, $o", "B32 $a"),
    ("Pat<(i32 (load_i8 (GlobalVector $a, $o))), (GLOBAL_LOAD_SBYTE $a, $o)>;", "SBYTE", "UBYTE"),
    ("Pat<(store_b16 $v, (FlatAddress $a, $o)), (FLAT_STORE_SHORT $a, $v, $o)>;", "FLAT_STORE", "GLOBAL_STORE"),
    ("Pat<(i32 (atomic_smin $v, (LdsAddress $a, $o))), (DS_MIN_RTN_I32 $a, $v, $o)>;", "I32 $a", "U32 $a"),
    ("Pat<(i32 (sbuffer_load $b, (SmemImm $o), imm:$p)), (S_BUFFER_LOAD_DWORD_IMM $b, $o, $p)>;", "$o, $p", "$o"),
    (
        "Pat<(i32 (sbuffer_load $b, (nuw (add $r, imm:$o)), imm:$p)), (S_BUFFER_LOAD_DWORD_SGPR_IMM $b, $r, $o, $p)> {
           let When = [(ult $o, 256)];
         }",
        "nuw",
        "nsw",
    ),
    ("Pat<(branch (uniform (ult i32:$a, $b))), (S_CBRANCH_SCC0 0, (scc (S_CMP_GE_U32 $a, $b)))>;", "SCC0", "SCC1"),
    ("Pat<(divergent (i32 (sub $a, $b))), (V_SUB_U32 $a, $b)>;", "U32 $a, $b", "U32 $b, $a"),
    ("Pat<(divergent (i32 (smin $a, $b))), (V_MIN_I32 $a, $b)>;", "I32", "U32"),
    ("Pat<(divergent (i32 (lshr $a, $n))), (V_LSHRREV_B32 $n, $a)>;", "(i32 (lshr $a, $n))", "(lshr $a, $n)"),
    (
        "Pat<(uniform (i32 (select (slt i32:$a, $b), $x, $y))), (S_CSELECT_B32 $x, $y, (scc (S_CMP_LT_I32 $a, $b)))>;",
        "LT",
        "LE",
    ),
    ("Pat<(i64 (shl $a, (and $n, 63))), (V_LSHLREV_B64 $n, $a)>;", "63", "31"),
    ("Rewrite<(i32 (fshl $a, 0, $n)), (shl $a, (and $n, 31))>;", "(and $n, 31)", "$n"),
    (
        "Rewrite<(i32 (udiv $a, imm:$c)), (lshr $a, (cttz $c))> { let When = [(eq (ctpop $c), 1)]; }",
        "(eq (ctpop $c), 1)",
        "",
    ),
    (
        "Rewrite<(i32 (mul $a, $b)), (mul_u24 $a, $b)> { let When = [(uge (and (known_zero $a), (known_zero $b)), 0xff000000)]; }",
        "0xff0",
        "0xfe0",
    ),
    ("Rewrite<(ashr (shl $a, 1), 1), $a> { let When = [(ugt (sign_bits $a), 1)]; }", "ugt", "uge"),
    ("Rewrite<(lshr (nuw (shl $a, $n)), $n), $a>;", "nuw", "nsw"),
    ("Rewrite<(sub $a, imm:$c), (add $a, (sub 0, $c))>;", "(add $a, (sub 0, $c))", "(inherit (add $a, (sub 0, $c)))"),
    ("Rewrite<(and $a, 255), $a> { let When = [(ult (width $a), 9)]; }", "9)", "13)"),
    ("Rewrite<(anyext (trunc $a)), $a>;", "anyext", "zext"),
    ("Rewrite<(and $a, (undef)), 0>;", "0>", "1>"),
    ("Rewrite<(fadd $a, -0.0), $a>;", "-0.0", "0.0"),
    ("Rewrite<(nnan (ninf (fsub $a, $a))), 0.0>;", "(nnan (ninf (fsub $a, $a)))", "(fsub $a, $a)"),
    (
        "Pat<(f32 (fadd (fmul $a, $b), $c)), (V_MAD_F32 $a, $b, $c)> { let Unless = [F32Denormals]; }",
        "F32Denormals",
        "",
    ),
];

#[test]
fn testing_alone_tells_right_rules_from_wrong_ones() {
    for (rule, from, to) in SEEDED {
        let (right, wrong) = (status(rule, Prover::None), status(&rule.replace(from, to), Prover::None));
        assert!(right.0 <= Status::Tested, "{rule}\n{}", right.1);
        assert_eq!(wrong.0, Status::Wrong, "{rule} with `{to}`\n{}", wrong.1);
    }
}

#[test]
fn a_rule_whose_conditions_are_never_met_is_not_called_tested() {
    let rule = "Rewrite<(i32 (udiv $a, imm:$c)), $a> { let When = [(eq (mul $c, $c), 2)]; }";
    assert_eq!(status(rule, Prover::None).0, Status::Unchecked);
}

#[test]
fn a_pattern_that_no_example_fires_is_not_called_right() {
    let (status, reason) =
        status("Pat<(uniform (i32 (extract v4i32:$v, 0))), (S_MOV_B32 (extract $v, 0))>;", Prover::None);
    assert_eq!((status, &*reason), (Status::Unchecked, "its meanings agree, but no example fires it"));
}

#[test]
#[ignore = "needs z3"]
fn z3_proves_the_right_integer_rules() {
    let is_provable =
        |rule: &str| !["(f", "udiv", "dpp", "lane", "Address", "Smem", "Vector"].iter().any(|word| rule.contains(word));
    for (rule, ..) in SEEDED.iter().filter(|entry| is_provable(entry.0)) {
        let (status, reason) = status(rule, Prover::Z3);
        assert_eq!(status, Status::Proved, "{rule}\n{reason}");
    }
}

#[test]
#[ignore = "needs z3"]
fn z3_finds_the_one_input_that_testing_misses() {
    let rule = "Rewrite<(eq (mul i32:$a, 0x12345679), 0x0badf00d), 0>;";
    assert_eq!(status(rule, Prover::None).0, Status::Tested);
    assert_eq!(status(rule, Prover::Z3).0, Status::Wrong);
}

/// Asks whether the solver's value can differ from the evaluator's on some random inputs.
fn disagreement(op: Op, width: u32, products: Products, random: &mut fastrand::Rng) -> Option<(String, usize)> {
    let widens = matches!(op, Op::Zext | Op::Sext);
    let type_of = |slot| match slot {
        Slot::Fixed(ty) => ty,
        Slot::Variable(0, _) if widens => Type::int(width + 8),
        Slot::Variable(1, _) if op == Op::Trunc => Type::int(width + 8),
        Slot::Variable(..) => Type::int(width),
    };
    let mut formula = Formula::default();
    let mut cases = Vec::new();
    for case in 0..24 {
        let input = |(index, &slot)| formula.input(format!("{case}.{index}"), Role::Variable, type_of(slot));
        let operands: Vec<_> = op.info().operands.iter().enumerate().map(input).collect();
        cases.push(formula.apply(op, type_of(op.info().result), &operands).node);
    }
    let mut pick = |bits: u32| {
        [0, 1, u128::MAX, 1 << (bits - 1), random.u128(..70), random.u128(..)][random.usize(..6)] & ones(bits)
    };
    let inputs: Vec<_> = formula.inputs.iter().map(|input| pick(input.value.ty.total_bits())).collect();
    let mut values = Vec::new();
    formula.evaluate(&inputs, FloatMode::IEEE, &mut values);
    let mut query = smt::definitions(&formula, products);
    for (input, bits) in formula.inputs.iter().zip(&inputs) {
        query += &format!("(assert (= v{} (_ bv{bits} {})))\n", input.value.node, input.value.ty.total_bits());
    }
    let agrees = |&node: &usize| match values[node] {
        Some(bits) => format!("(and d{node} (= v{node} (_ bv{bits} {})))", formula.nodes[node].1),
        None => format!("(not d{node})"),
    };
    (!query.contains("declare-fun"))
        .then(|| (format!("{query}(assert (not (and {})))\n", cases.iter().map(agrees).collect::<String>()), 0))
}

#[test]
#[ignore = "needs z3"]
fn the_solver_and_the_evaluator_agree_on_every_integer_operation() {
    let is_integer = |slot: &Slot| {
        matches!(slot, Slot::Variable(_, Some(crate::ops::Kind::Int))) || matches!(slot, Slot::Fixed(ty) if ty.is_int())
    };
    let mut random = fastrand::Rng::with_seed(1);
    let (mut cases, mut queries) = (Vec::new(), Vec::new());
    for &op in Op::ALL.iter().filter(|op| {
        !op.info().operands.is_empty() && op.info().operands.iter().chain([&op.info().result]).all(is_integer)
    }) {
        for width in [1, 5, 16, 32, 64].into_iter().filter(|width| op != Op::Bswap || width % 16 == 0) {
            let long = smt::is_word_product(op, Type::int(width)).then_some(Products::Long);
            for products in long.into_iter().chain([Products::Exact]) {
                if let Some(query) = disagreement(op, width, products, &mut random) {
                    cases.push((op, width, products));
                    queries.push(query);
                }
            }
        }
    }
    assert!(queries.len() > 200);
    let answers = cases.iter().zip(solve(&queries).unwrap());
    assert_eq!(answers.filter(|(_, answer)| *answer != Answer::Unsatisfiable).collect::<Vec<_>>(), []);
}
