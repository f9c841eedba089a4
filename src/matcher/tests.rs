//! Matches loaded rules against small trees, and random rules against a plain recursive matcher.

use super::{Hook, Phase, Predicate, Rules, Subject};
use crate::diagnostic::Location;
use crate::ops::{Facts, Flags, Op, Type};
use crate::target::Features;

/// Value-numbered nodes of type i32: an operation, its operands, and a constant or the number of a parameter.
#[derive(Default)]
struct Graph(Vec<(Op, Vec<usize>, u64)>);

impl Graph {
    fn node(&mut self, op: Op, operands: &[usize], payload: u64) -> usize {
        let node = (op, operands.to_vec(), payload);
        self.0.iter().position(|known| *known == node).unwrap_or_else(|| {
            self.0.push(node);
            self.0.len() - 1
        })
    }

    fn add(&mut self, tree: &Tree) -> usize {
        match tree {
            Tree::Variable(number) => self.node(Op::Parameter, &[], *number as u64),
            Tree::Constant(value) => self.node(Op::Constant, &[], *value),
            Tree::Apply(op, operands) => {
                let mut operands = [self.add(&operands[0]), self.add(&operands[1])];
                if op.info().commutative && self.0[operands[0]].0 == Op::Constant {
                    operands.swap(0, 1);
                }
                let folds = op.info().commutative && self.0[operands[0]].0 == Op::Constant;
                if folds { operands[0] } else { self.node(*op, &operands, 0) }
            }
        }
    }
}

impl Subject for Graph {
    type Node = usize;

    fn features(&self) -> Features {
        Features::NONE
    }
    fn operation(&self, node: usize) -> Op {
        self.0[node].0
    }
    fn type_of(&self, _: usize) -> Type {
        Type::I32
    }
    fn operand(&self, node: usize, index: usize) -> usize {
        self.0[node].1[index]
    }
    fn constant(&self, node: usize) -> Option<u64> {
        (self.0[node].0 == Op::Constant).then_some(self.0[node].2)
    }
    fn flags(&self, _: usize) -> Flags {
        Flags::empty()
    }
    fn facts(&self, _: usize) -> Facts {
        Facts::UNKNOWN
    }
    fn location(&self, _: usize) -> Location {
        Location::NONE
    }
    fn may_fold(&self, _: usize) -> bool {
        true
    }
    fn holds(&self, _: Predicate, _: usize) -> bool {
        false
    }
    fn hook(&mut self, _: Hook, _: usize, _: &mut [usize]) -> bool {
        false
    }
}

/// A pattern, or the nodes that it is matched against.
#[derive(Clone, Debug)]
enum Tree {
    Variable(usize),
    Constant(u64),
    Apply(Op, Box<[Tree; 2]>),
}

impl Tree {
    fn apply(op: Op, a: Self, b: Self) -> Self {
        Self::Apply(op, Box::new([a, b]))
    }

    fn random(random: &mut fastrand::Rng, depth: u32, is_root: bool) -> Self {
        match if is_root { 3 } else { random.u32(..if depth == 0 { 3 } else { 6 }) } {
            0 | 1 => Self::Variable(random.usize(..3)),
            2 => Self::Constant(random.u64(..2)),
            _ => {
                let op = [Op::Add, Op::Sub, Op::Xor][random.usize(..3)];
                Self::apply(op, Self::random(random, depth - 1, false), Self::random(random, depth - 1, false))
            }
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Variable(number) => format!("$v{number}"),
            Self::Constant(value) => value.to_string(),
            Self::Apply(op, operands) => format!("({} {}, {})", op.name(), operands[0].text(), operands[1].text()),
        }
    }

    /// Every way of extending `bound` so that the pattern matches.
    fn matches(&self, graph: &Graph, node: usize, mut bound: [Option<usize>; 3]) -> Vec<[Option<usize>; 3]> {
        match self {
            Self::Variable(number) if *bound[*number].get_or_insert(node) == node => vec![bound],
            Self::Constant(value) if graph.constant(node) == Some(*value) => vec![bound],
            Self::Apply(op, patterns) if graph.operation(node) == *op => {
                let orders = (0..=usize::from(op.info().commutative)).flat_map(|first| {
                    let halves = patterns[0].matches(graph, graph.operand(node, first), bound).into_iter();
                    halves.flat_map(move |bound| patterns[1].matches(graph, graph.operand(node, 1 - first), bound))
                });
                orders.collect()
            }
            _ => Vec::new(),
        }
    }
}

fn load(text: &str) -> Rules {
    Rules::load(&["test.td"], &mut |_| Ok(text.into())).unwrap_or_else(|report| panic!("{report}"))
}

/// The name of the loaded rule that fires.
fn winner<'a>(rules: &'a Rules, graph: &mut Graph, root: usize) -> Option<&'a str> {
    rules
        .first_match(Phase::Combine, graph, root)
        .filter(|found| rules.place(found.rule).0 == "test.td")
        .map(|found| rules.name(found.rule))
}

#[test]
fn the_tree_picks_what_trying_each_rule_in_turn_would() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut fired = 0;
    for _ in 0..8 {
        let patterns: Vec<_> =
            (0..40).map(|index| Tree::random(&mut random, if index < 32 { 3 } else { 2 }, true)).collect();
        // A condition keeps a rule from making a later one unreachable.
        let rule = |(index, pattern): (usize, &Tree)| {
            format!("def R{index} : Rewrite<{}, 0> {{ let When = [1]; }}\n", pattern.text())
        };
        let order: String = (0..patterns.len()).map(|index| format!("R{index}, ")).collect();
        let rules =
            load(&format!("{}def : Order<[{order}]>;", patterns.iter().enumerate().map(rule).collect::<String>()));
        let others: Vec<_> = (0..400).map(|_| Tree::random(&mut random, 3, true)).collect();
        for tree in patterns.iter().chain(&others) {
            let mut graph = Graph::default();
            let root = graph.add(tree);
            let expected = patterns.iter().position(|pattern| !pattern.matches(&graph, root, [None; 3]).is_empty());
            fired += usize::from(expected.is_some());
            assert_eq!(
                winner(&rules, &mut graph, root),
                expected.map(|index| format!("R{index}")).as_deref(),
                "{}",
                tree.text()
            );
        }
    }
    assert!(fired > 1000);
}

#[test]
fn size_then_conditions_then_disabling_decide() {
    let mut rules = load(
        "def Any : Rewrite<(sub $x, $y), $x>;
         def Constant : Rewrite<(sub $x, imm:$c), $x>;
         def Odd : Rewrite<(sub $x, imm:$c), $x> { let When = [(eq (and $c, 1), 1)]; }
         def Three : Rewrite<(sub $x, 3), $x> { let Before = [Odd, Constant]; }",
    );
    let winners = |rules: &Rules| {
        [Tree::Variable(1), Tree::Constant(2), Tree::Constant(5), Tree::Constant(3)].map(|operand| {
            let mut graph = Graph::default();
            let root = graph.add(&Tree::apply(Op::Sub, Tree::Variable(0), operand));
            winner(rules, &mut graph, root).unwrap_or_default().to_owned()
        })
    };
    assert_eq!(winners(&rules), ["Any", "Constant", "Odd", "Three"]);
    assert!(rules.disable("Three") && rules.disable("Constant") && !rules.disable("Missing"));
    assert_eq!(winners(&rules), ["Any", "Any", "Odd", "Odd"]);
}

#[test]
fn usual_files_need_only_the_abridged_library() {
    let rules = load(
        "def Mask : Pat<(divergent (i32 (shl (low_ones $width), $offset))), (V_BFM_B32 $width, $offset)>;
         def Pick : Pat<(uniform (i32 (select $c, $x, 0))), (S_CSELECT_B32 $x, 0, (as_scc $c))>;",
    );
    assert!(rules.files.compile_quickly().is_some());
}

#[test]
fn what_the_abridged_library_lacks_is_found_in_the_whole() {
    let rules = load(
        r#"def Mine : Pat<(i32 (and $x, $y)), (!cast<Instruction>("V_AND" # "_B32") $x, $y)> { let Before = [AddZero]; }"#,
    );
    assert!(rules.ids().any(|rule| rules.name(rule) == "Mine"));
}

#[test]
fn the_builtin_rules_place_their_modifiers_as_loaded_ones_must() {
    let records = Rules::builtin().records();
    for record in records.of_class("Rule") {
        for rule in tablegen_lite::rules::check(record, &super::signature) {
            super::modifiers::check(&records, &rule);
        }
    }
    records.finish().unwrap_or_else(|report| panic!("{report}"));
}
