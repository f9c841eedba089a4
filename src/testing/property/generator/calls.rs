//! Random callees, most of which are not inlined: in both conventions, with arguments in every place, under register
//! limits, with variable allocas, recursive, and called through pointers.

use super::memory::CONTEXT;
use super::{Generator, SLOT_BYTES, TypedOperand, Variable, spell};
use crate::forms::ir::Type;

/// A function `@helperN(CONTEXT, i32 %depth, parameters)`, whose result has the type of the first of those.
#[derive(Clone)]
pub struct Helper {
    name: String,
    convention: &'static str,
    /// Each with its attribute.
    parameters: Vec<(Type, &'static str)>,
    /// Another function of the same type.
    twin: Option<String>,
}

impl Helper {
    fn call(&self, callee: &str, depth: &str, arguments: &[TypedOperand]) -> String {
        let passed = arguments.iter().zip(&self.parameters);
        let passed: String =
            passed.map(|(it, (_, attribute))| format!(", {} {attribute} {}", spell(it.ty), it.name)).collect();
        format!("call {} {} {callee}({CONTEXT}, i32 {depth}{passed})", self.convention, spell(self.parameters[0].0))
    }
}

impl Generator {
    pub(super) fn may_call(&self) -> bool {
        !self.helpers.is_empty() && !self.is_uniform && self.calls_left > 0
    }

    pub(super) fn call_helper(&mut self, ty: Type) -> TypedOperand {
        self.calls_left -= 1;
        let helper = self.helpers[self.random.usize(..self.helpers.len())].clone();
        let arguments: Vec<_> = helper.parameters.iter().map(|&(ty, _)| self.leaf(ty)).collect();
        let mut callee = helper.name.clone();
        if let Some(twin) = helper.twin.as_ref().filter(|_| self.random.bool()) {
            let (value, two) = (self.mixed(), self.number(Type::I32, 2));
            let bit = self.binary("and", &value, &two);
            let condition = self.compare("icmp eq", &bit, &two);
            callee = self.emit(Type::I64, format!("select {condition}, ptr {callee}, ptr {twin}")).name;
        }
        let depth = self.mixed();
        let depth = self.binary("and", &depth, &self.number(Type::I32, 1));
        let result = self.emit(helper.parameters[0].0, helper.call(&callee, &depth.name, &arguments));
        self.convert(&result, ty)
    }

    /// The text of a new helper, which may call those before it.
    pub(super) fn helper(&mut self) -> String {
        let mut parameters = Vec::new();
        for _ in 0..self.pick(&[1, 1, 2, 4, 20]) {
            let ty = self.any_type();
            let extension = if ty.is_int() && !ty.is_vector() { self.pick(&["", "zeroext", "signext"]) } else { "" };
            parameters.push((ty, if ty.is_int() && self.one_in(8) { "inreg" } else { extension }));
        }
        // Only the default convention passes a kernel's inputs on.
        let conventions = &["", "fastcc", "amdgpu_gfx"][..if self.features.callees_read_inputs { 2 } else { 3 }];
        let (name, convention) = (format!("@helper{}", self.helpers.len()), self.pick(conventions));
        let helper = Helper { twin: self.one_in(3).then(|| format!("{name}.twin")), name, convention, parameters };
        let text = [&helper.name].into_iter().chain(&helper.twin).map(|name| self.definition(&helper, name)).collect();
        self.helpers.push(helper);
        text
    }

    fn definition(&mut self, helper: &Helper, name: &str) -> String {
        let named = |(index, &(ty, _))| TypedOperand { ty, name: format!("%x{index}") };
        let parameters: Vec<_> = helper.parameters.iter().enumerate().map(named).collect();
        let mut context = CONTEXT.to_owned();
        if self.features.callees_read_inputs {
            context = context.replace("%id", "%given.id").replace("%local", "%given.local");
            let call = self.intrinsic("i32", "amdgcn.workitem.id.x", &[], &[]);
            self.line(format!("%id = {call}"));
            self.line(format!("%local = getelementptr [{SLOT_BYTES} x i8], ptr addrspace(3) @lds, i32 %id"));
        }
        let mut sum = self.number(Type::I32, 0);
        for parameter in &parameters {
            let (word, factor) = (self.convert(parameter, Type::I32), self.number(Type::I32, 31));
            sum = self.binary("mul", &sum, &factor);
            sum = self.binary("add", &sum, &word);
        }
        let has_room = self.one_in(4);
        if has_room {
            self.line("%some = and i32 %id, 3\n  %count = add i32 %some, 1".to_owned());
            self.line(format!("%room = alloca i32, i32 %count, addrspace(5)\n  store {sum}, ptr addrspace(5) %room"));
        }
        self.variables.extend(parameters.iter().take(3).map(|it| Variable { value: it.clone(), is_uniform: false }));
        let is_tight = self.one_in(4);
        let count = if is_tight { self.random.usize(10..40) } else { 2 };
        self.add_variables(count);
        (self.is_in_helper, self.calls_left) = (true, 2);
        self.plan(4, 1);
        let is_recursive = self.one_in(4);
        let body = self.fill(|this| {
            let mut sum = if has_room { this.emit(Type::I32, "load i32, ptr addrspace(5) %room".into()) } else { sum };
            for variable in this.variables.clone() {
                let word = this.convert(&variable.value, Type::I32);
                sum = this.binary("xor", &sum, &word);
            }
            this.line(format!("store {sum}, ptr addrspace(1) %global"));
            this.ending(helper, name, parameters.clone(), is_recursive)
        });
        self.is_in_helper = false;
        let mut attributes = String::from(if self.one_in(4) { "" } else { "noinline" });
        if is_tight && self.random.bool() {
            let (vector, scalar) = (self.random.u32(36..64), self.random.u32(48..80));
            attributes += &format!(" \"amdgpu-num-vgpr\"=\"{vector}\" \"amdgpu-num-sgpr\"=\"{scalar}\"");
        }
        let declared = parameters.iter().zip(&helper.parameters);
        let declared: String =
            declared.map(|(it, (_, attribute))| format!(", {} {attribute} {}", spell(it.ty), it.name)).collect();
        let (convention, ty) = (helper.convention, spell(parameters[0].ty));
        format!("define {convention} {ty} {name}({context}, i32 %depth{declared}) {attributes} {{\n{body}}}\n")
    }

    /// The end of a helper, which may call itself, or as its last act an earlier one.
    fn ending(&mut self, helper: &Helper, name: &str, mut arguments: Vec<TypedOperand>, is_recursive: bool) -> String {
        let result = self.variables[0].value.clone();
        if is_recursive {
            arguments[0] = result.clone();
            let call = helper.call(name, "0", &arguments);
            let ty = spell(result.ty);
            return format!(
                "%is.deep = icmp ne i32 %depth, 0\n  br i1 %is.deep, label %again, label %done\n\
                 again:\n  %inner = {call}\n  ret {ty} %inner\ndone:\n  ret {result}"
            );
        }
        if helper.twin.as_deref() == Some(name) && self.random.bool() {
            arguments[0] = result.clone();
            return format!(
                "ret {}",
                self.emit(result.ty, format!("tail {}", helper.call(&helper.name, "0", &arguments)))
            );
        }
        format!("ret {result}")
    }
}
