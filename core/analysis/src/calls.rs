//! What is known of a call, from its own attributes and those of its callee.

use std::ops::BitAnd;
use std::rc::Rc;

use phiscope_ir::{
    AttributeValue, Attrs, Call, ConstKind, EntityRef, Function, Global, Inst, InstData,
    MemoryEffects, ModRef, Name, Op, Signature, TailKind, Value,
};

use crate::intrinsics;

/// A `call`, `invoke` or `callbr`.
pub struct CallSite<'f> {
    func: &'f Function,
    data: &'f InstData,
    pub call: &'f Call,
    /// The callee, if it is a function of the type that the call expects.
    target: Option<Rc<Global>>,
}

impl<'f> CallSite<'f> {
    pub fn of(func: &'f Function, inst: Inst) -> Option<CallSite<'f>> {
        let data = &func[inst];
        let call = &func.context[data.op.call()?];
        let target = match func.context.const_kind(*data.operands.last()?) {
            Some(&ConstKind::Global(name)) => func.context.global(name),
            _ => None,
        };
        let target =
            target.filter(|it| it.signature().is_some_and(|it| it.ty == call.signature.ty));
        Some(CallSite { func, data, call, target })
    }

    pub fn callee(&self) -> Value {
        self.data.operands[self.data.operands.len() - 1]
    }

    pub fn args(&self) -> &'f [Value] {
        &self.data.operands[..self.call.signature.param_attrs.len()]
    }

    /// The callee's name, for a direct call.
    pub fn name(&self) -> Option<&'f str> {
        match self.target.as_ref()?.name {
            Name::Text(name) => Some(&self.func.context[name]),
            _ => None,
        }
    }

    /// The callee's name after `llvm.`, such as `ctlz.i32`.
    pub fn intrinsic(&self) -> Option<&'f str> {
        self.name()?.strip_prefix("llvm.")
    }

    /// Whether this calls the intrinsic `family`, for any types.
    pub fn is_intrinsic(&self, family: &str) -> bool {
        self.intrinsic().is_some_and(|name| intrinsics::in_family(name, family))
    }

    /// The text of inline assembly, from `asm` on.
    pub fn assembly(&self) -> Option<&'f str> {
        match self.func.context.const_kind(self.callee())? {
            &ConstKind::Asm(text) => Some(&self.func.context[text]),
            _ => None,
        }
    }

    pub fn is_must_tail(&self) -> bool {
        self.call.tail == Some(TailKind::MustTail)
    }

    fn signatures(&self) -> impl Iterator<Item = &Signature> {
        [&self.call.signature].into_iter().chain(self.target.as_ref().and_then(|it| it.signature()))
    }

    fn lookup(
        &self,
        name: &str,
        list: impl Fn(&Signature) -> Option<Attrs>,
    ) -> Option<AttributeValue> {
        self.signatures().find_map(|signature| self.func.context.attribute(list(signature)?, name))
    }

    /// Whether the call or its callee has the function attribute `name`.
    pub fn has(&self, name: &str) -> bool {
        self.lookup(name, |it| Some(it.attrs)).is_some()
            || self.intrinsic().is_some_and(|it| intrinsics::attributes(it).contains(&name))
            || (name == "nounwind" && self.is_assembly_that_cannot_throw())
    }

    /// The value of the function attribute `name`, on the call or its callee.
    pub fn attribute(&self, name: &str) -> Option<AttributeValue> {
        self.lookup(name, |signature| Some(signature.attrs))
    }

    /// As [`CallSite::memory`], for each kind of memory.
    pub fn effects(&self) -> MemoryEffects {
        let widest = MemoryEffects::everywhere(self.memory());
        let stated =
            self.signatures().map(|signature| self.func.context.memory_effects(signature.attrs));
        if self.call.bundles.is_empty() { stated.fold(widest, BitAnd::bitand) } else { widest }
    }

    /// Whether its `allockind` lists `kind`, such as `alloc` or `free`.
    pub fn has_alloc_kind(&self, kind: &str) -> bool {
        let Some(AttributeValue::Text(kinds)) = self.lookup("allockind", |it| Some(it.attrs))
        else {
            return false;
        };
        self.func.context[kinds].split(['"', ',']).any(|listed| listed == kind)
    }

    fn is_assembly_that_cannot_throw(&self) -> bool {
        let keywords = self.assembly().and_then(|text| text.split('"').next());
        matches!(self.data.op, Op::Invoke(_)) && keywords.is_some_and(|it| !it.contains("unwind"))
    }

    pub fn result_attribute(&self, name: &str) -> Option<AttributeValue> {
        self.lookup(name, |it| Some(it.result_attrs))
    }

    pub fn arg_attribute(&self, index: usize, name: &str) -> Option<AttributeValue> {
        self.lookup(name, |it| it.param_attrs.get(index).copied())
    }

    /// Whether it may read and may write memory that the rest of the program could observe.
    pub fn memory(&self) -> ModRef {
        let stated =
            |signature: &Signature| self.func.context.memory_effects(signature.attrs).anywhere();
        let widest = if self.has("readnone") { ModRef::NONE } else { ModRef::READ_WRITE };
        let mut memory = self.signatures().map(stated).fold(widest, BitAnd::bitand);
        // An operand bundle may do what the callee alone would not.
        for &(tag, _) in &self.call.bundles {
            let tag = &self.func.context[tag];
            if !matches!(tag, "ptrauth" | "kcfi" | "convergencectrl")
                && !self.is_intrinsic("assume")
            {
                memory.reads = true;
                memory.writes |= !matches!(tag, "deopt" | "funclet");
            }
        }
        memory
    }
}

/// Whether `inst` calls the intrinsic `family`, such as `lifetime.start` or `assume`.
pub fn is_intrinsic(func: &Function, inst: Inst, family: &str) -> bool {
    CallSite::of(func, inst).is_some_and(|call| call.is_intrinsic(family))
}

/// Whether `inst` is a call with the function attribute `name`.
pub fn call_has(func: &Function, inst: Inst, name: &str) -> bool {
    CallSite::of(func, inst).is_some_and(|call| call.has(name))
}

/// Whether `inst` is a call that must stay the only one of its kind, such as a GPU barrier.
pub fn must_not_be_copied(func: &Function, inst: Inst) -> bool {
    CallSite::of(func, inst).is_some_and(|call| call.has("noduplicate") || call.has("convergent"))
}

/// Whether `value` is a `swifterror` slot, which stands for a register and can pass through no phi.
pub fn is_swift_error(func: &Function, value: Value) -> bool {
    match value {
        Value::Inst(inst) => matches!(func[inst].op, Op::Alloca { swift_error: true, .. }),
        Value::Arg(arg) => {
            func.context.has_attribute(func.signature.param_attrs[arg.index()], "swifterror")
        }
        Value::Const(_) => false,
    }
}
