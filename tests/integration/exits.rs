//! Loops and runs of code with many ways out: each lane gets its own result, with the right lanes beside it, from code
//! of linear size.

use std::fmt::Write;

use wavesel::emulator::{Launch, Program};

use crate::support::compiler;

const LANES: u32 = 32;
const UNIFORM: u32 = 5;
/// The dwords that a lane writes: its result, and the lanes that ended with it.
const FIELDS: usize = 2;

/// Where a step's exit leads.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// Through a block of its own, which takes a ballot, to the end.
    Ballot,
    /// Straight to the end's phi.
    Phi,
    /// Through a block of its own to the next trip of the outer loop.
    Outer,
    /// Into the block of the last `Ballot` step, past the ballot.
    Shared,
}

/// `state = state * 5 + step`, and then a test of the state or of a uniform counter.
#[derive(Clone, Copy)]
struct Step {
    way: Way,
    is_uniform: bool,
    residue: u32,
}

/// Steps in a loop within a loop, or in no loop.
struct Shape {
    steps: Vec<Step>,
    loops: bool,
}

impl Shape {
    fn random(count: usize, loops: bool, random: &mut fastrand::Rng) -> Self {
        let ways = [Way::Ballot, Way::Ballot, Way::Phi, Way::Shared, Way::Outer];
        let ways = if loops { &ways[..] } else { &ways[..4] };
        let step = |index| Step {
            way: if index == 0 { Way::Ballot } else { ways[random.usize(..ways.len())] },
            is_uniform: index > 0 && random.u8(..4) == 0,
            residue: random.u32(..64),
        };
        Self { steps: (0..count).map(step).collect(), loops }
    }

    /// The step whose block a `Shared` step leads into.
    fn owner(&self, step: usize) -> usize {
        self.steps[..=step].iter().rposition(|step| step.way == Way::Ballot).unwrap()
    }

    fn text(&self) -> String {
        let (mut body, mut outer, mut results) = (String::new(), String::new(), String::new());
        let mut shared = vec![String::new(); self.steps.len()];
        for (n, step) in self.steps.iter().enumerate() {
            let (next, residue) = (n + 1, step.residue);
            let tested = if step.is_uniform { "%count".to_owned() } else { format!("%h{n}") };
            let target = match step.way {
                Way::Ballot | Way::Outer => format!("exit{n}"),
                Way::Phi => "end".to_owned(),
                Way::Shared => format!("shared{}", self.owner(n)),
            };
            body += &format!(
                "step{n}:\n%m{n} = mul i32 %s{n}, 5\n%s{next} = add i32 %m{n}, {n}\n%h{n} = lshr i32 %s{next}, 7\n\
                 %r{n} = and i32 {tested}, 63\n%c{n} = icmp eq i32 %r{n}, {residue}\n\
                 br i1 %c{n}, label %{target}, label %step{next}\n"
            );
            match step.way {
                Way::Ballot => {}
                Way::Phi => write!(results, ", [%s{next}, %step{n}]").unwrap(),
                Way::Shared => write!(shared[self.owner(n)], ", [%s{next}, %step{n}]").unwrap(),
                Way::Outer => {
                    body += &format!("exit{n}:\n%x{n} = add i32 %s{next}, %s{n}\n");
                    body += "store volatile i32 0, ptr addrspace(1) %lanes\nbr label %outer\n";
                    write!(outer, ", [%x{n}, %exit{n}]").unwrap();
                }
            }
        }
        for (n, shared) in shared.iter().enumerate().filter(|&(n, _)| self.steps[n].way == Way::Ballot) {
            body += &format!(
                "exit{n}:\n%b{n} = call i64 @llvm.amdgcn.ballot.i64(i1 true)\n%t{n} = trunc i64 %b{n} to i32\n\
                 store i32 %t{n}, ptr addrspace(1) %lanes\nbr label %shared{n}\n\
                 shared{n}:\n%p{n} = phi i32 [%h{n}, %exit{n}]{shared}\n%y{n} = xor i32 %p{n}, %s{n}\nbr label %end\n"
            );
            write!(results, ", [%y{n}, %shared{n}]").unwrap();
        }
        let last = self.steps.len();
        let (state, trip, onward) = if self.loops {
            (format!(", [%s{last}, %step{last}]"), format!(", [%more, %step{last}]"), "inner")
        } else {
            write!(results, ", [%s{last}, %step{last}]").unwrap();
            (String::new(), String::new(), "end")
        };
        format!(
            "define amdgpu_kernel void @f(ptr addrspace(1) %out, i32 %uniform) {{\n\
             entry:\n%id = call i32 @llvm.amdgcn.workitem.id.x()\n%seed = mul i32 %id, 40503\n\
             %own = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %id\n\
             %lanes = getelementptr i32, ptr addrspace(1) %own, i32 1\nbr label %outer\n\
             outer:\n%start = phi i32 [%seed, %entry]{outer}\nbr label %inner\n\
             inner:\n%s0 = phi i32 [%start, %outer]{state}\n%count = phi i32 [%uniform, %outer]{trip}\n\
             %more = add i32 %count, 1\nbr label %step0\n{body}step{last}:\nbr label %{onward}\n\
             end:\n%result = phi i32 {}\nstore i32 %result, ptr addrspace(1) %own\nret void\n}}\n",
            &results[2..]
        )
    }

    /// A lane's result, and the step whose ballot it takes part in. `None` if it takes too long.
    fn run_lane(&self, lane: u32) -> Option<(u32, Option<usize>)> {
        let (mut states, mut count) = (vec![lane * 40503], UNIFORM);
        for _ in 0..20_000 {
            let (n, before) = (states.len() - 1, states[states.len() - 1]);
            let Some(step) = self.steps.get(n) else {
                if !self.loops {
                    return Some((before, None));
                }
                (states, count) = (vec![before], count + 1);
                continue;
            };
            let state = before.wrapping_mul(5).wrapping_add(n as u32);
            let tested = if step.is_uniform { count } else { state >> 7 };
            match step.way {
                _ if tested % 64 != step.residue => states.push(state),
                Way::Ballot => return Some(((state >> 7) ^ before, Some(n))),
                Way::Phi => return Some((state, None)),
                Way::Shared => return Some((state ^ states[self.owner(n)], None)),
                Way::Outer => (states, count) = (vec![state.wrapping_add(before)], UNIFORM),
            }
        }
        None
    }

    fn expected(&self) -> Option<Vec<u8>> {
        let ends: Vec<_> = (0..LANES).map(|lane| self.run_lane(lane)).collect::<Option<_>>()?;
        let ballot = |step| (0..).zip(&ends).map(|(lane, end)| u32::from(end.1 == Some(step)) << lane).sum();
        let fields = ends.iter().flat_map(|&(result, step)| [result, step.map_or(0, ballot)]);
        Some(fields.flat_map(u32::to_le_bytes).collect())
    }
}

fn assembly(shape: &Shape, gpu: &str) -> String {
    let compiler = compiler(|options| {
        options.gpu = Some(gpu.into());
        options.triple = Some("amdgcn-amd-amdhsa".into());
        options.verify = true;
    });
    let output = compiler.compile("in.ll", shape.text());
    assert!(output.errors.is_empty(), "{}\n{}", output.errors[0].message, shape.text());
    output.text
}

#[test]
fn each_lane_leaves_by_its_own_exit() {
    let launch = format!(
        r#"[{{"kernel": "f", "grid": [{LANES}],
              "args": [{{"type": "u32", "buffer": {:?}}}, {{"type": "u32", "value": {UNIFORM}}}]}}]"#,
        [0; LANES as usize * FIELDS]
    );
    let (launches, mut random, mut ran) = (Launch::read_all(&launch).unwrap(), fastrand::Rng::with_seed(1), 0);
    for case in 0..60 {
        let shape = Shape::random(random.usize(3..60), case % 4 != 0, &mut random);
        let Some(expected) = shape.expected() else { continue };
        let text = assembly(&shape, ["gfx700", "gfx900", "gfx1030"][case % 3]);
        let outcome = Program::read(&text, None, "").unwrap().run(&launches[0]).unwrap();
        assert_eq!(outcome.buffer(0), Some(&expected[..]), "{}", shape.text());
        ran += 1;
    }
    assert!(ran >= 50, "{ran}");
}

#[test]
fn code_is_linear_in_the_exits_and_needs_no_scratch() {
    for exits in [40, 400] {
        let text = assembly(&Shape::random(exits, true, &mut fastrand::Rng::with_seed(2)), "gfx900");
        let figure = |name: &str| -> usize {
            text.split_once(name).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
        };
        assert!(figure("codeLenInByte =") < 160 * exits, "{} bytes", figure("codeLenInByte ="));
        assert!(figure(".amdhsa_next_free_vgpr") <= 24, "{} VGPRs", figure(".amdhsa_next_free_vgpr"));
        assert_eq!(figure(".amdhsa_private_segment_fixed_size"), 0);
    }
}

/// A lane enters at the rung that its id numbers, from a switch or out of a loop, and passes all later rungs.
fn ladder(rungs: u32, from_loop: bool) -> String {
    let mut text = "define amdgpu_kernel void @f(ptr addrspace(1) %out) {\nentry:\n\
                    %id = call i32 @llvm.amdgcn.workitem.id.x()\n\
                    %own = getelementptr i32, ptr addrspace(1) %out, i32 %id\n"
        .to_owned();
    if from_loop {
        writeln!(text, "br label %top\ntop:\n%rest = phi i32 [%id, %entry], [%less, %test{rungs}]").unwrap();
        text += "br label %test0\n";
        for n in 0..rungs {
            writeln!(text, "test{n}:\n%c{n} = icmp eq i32 %rest, {n}\nfence syncscope(\"wavefront\") acquire").unwrap();
            writeln!(text, "br i1 %c{n}, label %rung{n}, label %test{}", n + 1).unwrap();
        }
        writeln!(text, "test{rungs}:\n%less = sub i32 %rest, {rungs}\nbr label %top").unwrap();
    } else {
        let cases: String = (0..rungs).map(|n| format!("i32 {n}, label %rung{n} ")).collect();
        writeln!(text, "%rest = urem i32 %id, {rungs}\nswitch i32 %rest, label %rung{rungs} [{cases}]").unwrap();
    }
    for n in 0..rungs {
        writeln!(text, "rung{n}:\n%v{n} = load volatile i32, ptr addrspace(1) %own\n%w{n} = add i32 %v{n}, {n}")
            .unwrap();
        writeln!(text, "store volatile i32 %w{n}, ptr addrspace(1) %own\nbr label %rung{}", n + 1).unwrap();
    }
    text + &format!("rung{rungs}:\nret void\n}}\n")
}

#[test]
fn a_ladder_is_linear_and_each_lane_passes_its_own_rungs() {
    let launch = format!(r#"[{{"kernel": "f", "grid": [64], "args": [{{"type": "u32", "buffer": {:?}}}]}}]"#, [0; 64]);
    let launches = Launch::read_all(&launch).unwrap();
    let compiler = compiler(|options| {
        options.gpu = Some("gfx900".into());
        options.triple = Some("amdgcn-amd-amdhsa".into());
        options.verify = true;
    });
    for (rungs, from_loop) in [(40, false), (400, false), (40, true), (400, true)] {
        let text = compiler.compile("in.ll", ladder(rungs, from_loop)).text;
        let outcome = Program::read(&text, None, "").unwrap().run(&launches[0]).unwrap();
        let expected: Vec<_> = (0..64).flat_map(|lane| (lane % rungs..rungs).sum::<u32>().to_le_bytes()).collect();
        assert_eq!(outcome.buffer(0), Some(&expected[..]));
        let bytes = text.split_once("codeLenInByte =").unwrap().1.split_whitespace().next().unwrap();
        assert!(bytes.parse::<u32>().unwrap() < 220 * rungs, "{bytes} bytes for {rungs} rungs");
    }
}
