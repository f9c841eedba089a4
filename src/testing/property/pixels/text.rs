//! Writes a shader as IR. Its variables are allocas.

use std::fmt::Write;

use super::{Condition, Shader, Statement, Variable};

#[derive(Default)]
struct Writer {
    text: String,
    names: usize,
}

impl Writer {
    fn line(&mut self, line: String) {
        writeln!(self.text, "  {line}").unwrap();
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn value(&mut self, operation: String) -> String {
        let name = format!("%{}", self.name());
        self.line(format!("{name} = {operation}"));
        name
    }

    fn get(&mut self, variable: Variable) -> String {
        self.value(format!("load float, ptr addrspace(5) %v{variable}"))
    }

    fn bits(&mut self, variable: Variable) -> String {
        let value = self.get(variable);
        self.value(format!("bitcast float {value} to i32"))
    }

    fn set(&mut self, variable: Variable, operation: String) {
        let value = self.value(operation);
        self.line(format!("store float {value}, ptr addrspace(5) %v{variable}"));
    }

    fn lane_bit(&mut self, bit: u32) -> String {
        let shifted = self.value(format!("lshr i32 %lane, {bit}"));
        self.value(format!("and i32 {shifted}, 1"))
    }

    fn condition(&mut self, condition: Condition) -> String {
        let comparison = match condition {
            Condition::LaneBit(bit) => format!("icmp ne i32 {}, 0", self.lane_bit(bit)),
            Condition::Uniform(bit) => {
                format!("icmp ne i32 {}, 0", self.value(format!("and i32 %flags, {}", 1 << bit)))
            }
            Condition::Below(variable, limit) => {
                format!("fcmp olt float {}, {:#018x}", self.get(variable), f64::from(limit).to_bits())
            }
        };
        self.value(comparison)
    }

    fn offset(&mut self, row: usize) -> String {
        self.value(format!("add i32 %column, {}", 256 * row))
    }

    fn swizzled(&mut self, bits: &str, pattern: u32) -> String {
        self.value(format!("call i32 @llvm.amdgcn.ds.swizzle(i32 {bits}, i32 {pattern})"))
    }

    fn end_pixels(&mut self, intrinsic: &str, condition: Condition) {
        let ends = self.condition(condition);
        let stays = self.value(format!("xor i1 {ends}, true"));
        self.line(format!("call void @llvm.amdgcn.{intrinsic}(i1 {stays})"));
    }

    fn block(&mut self, label: &str, body: &[Statement], next: &str) {
        writeln!(self.text, "{label}:").unwrap();
        body.iter().for_each(|statement| self.statement(statement));
        self.line(format!("br label %{next}"));
    }

    fn statement(&mut self, statement: &Statement) {
        match *statement {
            Statement::Mix(result, first, second) => {
                let [first, second] = [first, second].map(|it| self.get(it));
                let product = self.value(format!("fmul float {first}, 3.0"));
                let sum = self.value(format!("fadd float {product}, {second}"));
                self.set(result, format!("call float @llvm.amdgcn.fract.f32(float {sum})"));
            }
            Statement::Sample(result, u, v) => {
                let [u, v] = [u, v].map(|it| self.get(it));
                let [u, v] = [u, v].map(|it| self.value(format!("fmul float {it}, {:?}", super::model::SCALE)));
                let rest = "<8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0";
                self.set(
                    result,
                    format!("call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float {u}, float {v}, {rest})"),
                );
            }
            Statement::Slope(result, variable, lane) => {
                let bits = self.bits(variable);
                let [corner, other] = [0, lane as u32].map(|lane| {
                    let moved = self.swizzled(&bits, 0x8000 | (lane * 0x55));
                    self.value(format!("bitcast i32 {moved} to float"))
                });
                let step = self.value(format!("fsub float {other}, {corner}"));
                let step = self.value(format!("call float @llvm.amdgcn.wqm.f32(float {step})"));
                self.set(result, format!("call float @llvm.fabs.f32(float {step})"));
            }
            Statement::IfLive(result, first, second) => {
                let [first, second] = [first, second].map(|it| self.get(it));
                let live = self.value("call i1 @llvm.amdgcn.live.mask()".into());
                self.set(result, format!("select i1 {live}, float {first}, float {second}"));
            }
            Statement::Select(result, first, second, condition) => {
                let ([first, second], condition) = ([first, second].map(|it| self.get(it)), self.condition(condition));
                self.set(result, format!("select i1 {condition}, float {first}, float {second}"));
            }
            Statement::Neighbour(result, variable, bit) => {
                let (bits, live) = (self.bits(variable), self.value("call i1 @llvm.amdgcn.live.mask()".into()));
                let own = self.value(format!("select i1 {live}, i32 {bits}, i32 0"));
                let all = self.value(format!("call i32 @llvm.amdgcn.set.inactive.i32(i32 {own}, i32 0)"));
                let moved = self.swizzled(&all, 0x1f | 1 << (10 + bit));
                let opaque = format!("call i32 asm sideeffect \"; hidden\", \"=v,0\"(i32 {moved}) convergent");
                let moved = if bit % 2 == 0 { self.value(opaque) } else { moved };
                let moved = self.value(format!("call i32 @llvm.amdgcn.strict.wwm.i32(i32 {moved})"));
                self.set(result, format!("bitcast i32 {moved} to float"));
            }
            Statement::Exchange(result, variable, row) => {
                let (bits, offset) = (self.bits(variable), self.offset(row));
                let old = self.value(format!("call i32 @llvm.amdgcn.raw.buffer.atomic.swap.i32(i32 {bits}, <4 x i32> %buffer, i32 {offset}, i32 0, i32 0)"));
                self.set(result, format!("bitcast i32 {old} to float"));
            }
            Statement::Store { value, row, is_global } => {
                let (value, offset) = (self.get(value), self.offset(row));
                let store = match is_global {
                    true => format!(
                        "store float {value}, ptr addrspace(1) {}",
                        self.value(format!("getelementptr i8, ptr addrspace(1) %output, i32 {offset}"))
                    ),
                    false => format!(
                        "call void @llvm.amdgcn.raw.buffer.store.f32(float {value}, <4 x i32> %buffer, i32 {offset}, i32 0, i32 0)"
                    ),
                };
                self.line(store);
            }
            Statement::Kill(condition) => self.end_pixels("kill", condition),
            Statement::Demote(condition) => self.end_pixels("wqm.demote", condition),
            Statement::If(condition, ref then, ref other) => {
                let (condition, [first, second, join]) = (self.condition(condition), [(); 3].map(|()| self.name()));
                self.line(format!("br i1 {condition}, label %{first}, label %{second}"));
                self.block(&first, then, &join);
                self.block(&second, other, &join);
                writeln!(self.text, "{join}:").unwrap();
            }
            Statement::Repeat(bit, ref body) => {
                let (more, [before, header, first, latch, exit]) = (self.lane_bit(bit), [(); 5].map(|()| self.name()));
                self.line(format!("br label %{before}"));
                self.block(&before, &[], &header);
                writeln!(
                    self.text,
                    "{header}:\n  %left.{header} = phi i32 [{more}, %{before}], [%next.{header}, %{latch}]"
                )
                .unwrap();
                self.line(format!("br label %{first}"));
                self.block(&first, body, &latch);
                writeln!(self.text, "{latch}:\n  %next.{header} = sub i32 %left.{header}, 1").unwrap();
                let is_done = self.value(format!("icmp eq i32 %left.{header}, 0"));
                writeln!(self.text, "  br i1 {is_done}, label %{exit}, label %{header}\n{exit}:").unwrap();
            }
        }
    }
}

pub fn of(shader: &Shader) -> String {
    let mut writer = Writer::default();
    let arguments = "<8 x i32> inreg %image, <4 x i32> inreg %sampler, <4 x i32> inreg %buffer, ptr addrspace(1) inreg %output, i32 inreg %flags, i32 %lane";
    let limit = shader.vgpr_limit.map(|limit| format!(" \"amdgpu-num-vgpr\"=\"{limit}\"")).unwrap_or_default();
    writeln!(writer.text, "define amdgpu_ps void @main({arguments}){limit} {{").unwrap();
    (0..shader.variables).for_each(|variable| writer.line(format!("%v{variable} = alloca float, addrspace(5)")));
    writer.line("%column = shl i32 %lane, 2".into());
    writer.line("%number = uitofp i32 %lane to float".into());
    for variable in 0..shader.variables {
        let scaled =
            writer.value(format!("fmul float %number, {:#018x}", f64::from(super::model::slope(variable)).to_bits()));
        writer.set(variable, format!("call float @llvm.amdgcn.fract.f32(float {scaled})"));
    }
    shader.body.iter().for_each(|statement| writer.statement(statement));
    for (target, first) in (0..shader.variables).step_by(4).enumerate() {
        let values = [0, 1, 2, 3].map(|channel| format!("float {}", writer.get((first + channel) % shader.variables)));
        let is_last = first + 4 >= shader.variables;
        writer.line(format!(
            "call void @llvm.amdgcn.exp.f32(i32 {target}, i32 15, {}, i1 {is_last}, i1 {is_last})",
            values.join(", ")
        ));
    }
    writer.text + "  ret void\n}\n"
}
