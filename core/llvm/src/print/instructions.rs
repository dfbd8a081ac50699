//! Instructions and debug records.

use phiscope_ir::{
    Access, Align, Block, CompoundType, DebugKind, DebugRecord, Inst, InstData, Name, Op, Type,
    Value,
};

use super::{Class, Printer, Sink};
use crate::names::push_quoted;

impl<S: Sink> Printer<'_, S> {
    /// With no indentation and no final line break.
    pub fn inst(&mut self, inst: Inst) {
        let (context, data) = (self.context, &self.func()[inst]);
        if data.name != Name::None {
            self.value(inst.into());
            self.mark(" = ");
        }
        if let Op::Debug(record) = data.op {
            return self.noise(|printer| printer.debug_record(&context[record], &data.operands));
        }
        if let Some(tail) = data.op.call().and_then(|call| context[call].tail) {
            self.put(Class::Keyword, tail.keyword());
            self.mark(" ");
        }
        self.put(Class::Keyword, data.op.keyword());
        if !data.flags.is_empty() {
            self.flags(data.flags);
        }
        match data.op.call() {
            Some(call) => self.call(&context[call], data),
            None if data.op.is_terminator() => self.terminator(data),
            None => self.operation(data),
        }
        for attachment in &data.metadata {
            self.noise(|printer| {
                printer.mark(", !");
                printer.mark(&context[attachment.kind]);
                printer.mark(" ");
                printer.metadata(attachment.node);
            });
        }
    }

    /// A space, then each with its type.
    fn operands(&mut self, operands: &[Value]) {
        self.mark(" ");
        self.list(operands, |printer, &operand| printer.typed_value(operand));
    }

    pub(super) fn spaced_type(&mut self, ty: Type) {
        self.mark(" ");
        self.ty(ty);
    }

    fn operation(&mut self, data: &InstData) {
        let (context, operands) = (self.context, &data.operands[..]);
        match data.op {
            Op::Phi => {
                self.spaced_type(data.ty);
                for (index, (value, block)) in data.entries().enumerate() {
                    self.mark(if index == 0 { " [ " } else { ", [ " });
                    self.value(value);
                    self.mark(", ");
                    self.block(block);
                    self.mark(" ]");
                }
            }
            Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) => {
                match data.op {
                    Op::ICmp(predicate) => self.word(predicate.keyword()),
                    Op::FCmp(predicate) => self.word(predicate.keyword()),
                    _ => {}
                }
                self.operands(&operands[..1]);
                self.mark(", ");
                self.value(operands[1]);
            }
            Op::Cast(_) => {
                self.operands(operands);
                self.word("to");
                self.spaced_type(data.ty);
            }
            Op::VaArg => {
                self.operands(operands);
                self.mark(",");
                self.spaced_type(data.ty);
            }
            Op::ExtractValue(indices) | Op::InsertValue(indices) => {
                self.operands(operands);
                for &index in &context[indices] {
                    self.mark(", ");
                    self.numbered(Class::Constant, "", index.into(), "");
                }
            }
            Op::Alloca { ty, align, in_alloca, swift_error } => {
                self.word_if(in_alloca, "inalloca");
                self.word_if(swift_error, "swifterror");
                self.type_then_operands(ty, operands);
                self.alignment(align);
                if let Type::Ptr(space @ 1..) = data.ty {
                    self.numbered(Class::Noise, ", addrspace(", space.into(), ")");
                }
            }
            Op::GetElementPtr { source } => self.type_then_operands(source, operands),
            Op::Load(access) | Op::Store(access) => {
                self.word_if(access.ordering.is_some(), "atomic");
                self.word_if(access.volatile, "volatile");
                match data.op {
                    Op::Load(_) => self.type_then_operands(data.ty, operands),
                    _ => self.operands(operands),
                }
                self.ordering(access);
                self.alignment(access.align);
            }
            Op::Fence(access) => self.ordering(access),
            Op::CmpXchg { access, failure, weak } => {
                self.word_if(weak, "weak");
                self.word_if(access.volatile, "volatile");
                self.operands(operands);
                self.ordering(access);
                self.word(failure.keyword());
                self.alignment(access.align);
            }
            Op::AtomicRmw { access, operation } => {
                self.word_if(access.volatile, "volatile");
                self.word(&context[operation]);
                self.operands(operands);
                self.ordering(access);
                self.alignment(access.align);
            }
            Op::LandingPad { cleanup } => {
                self.spaced_type(data.ty);
                if cleanup {
                    self.continued("cleanup");
                }
                for &clause in operands {
                    let ty = context.compound(self.func().type_of(clause));
                    let is_filter = matches!(ty, Some(CompoundType::Array { .. }));
                    self.continued(if is_filter { "filter" } else { "catch" });
                    self.operands(&[clause]);
                }
            }
            Op::CatchPad | Op::CleanupPad => {
                self.pad("within", operands[0]);
                self.mark(" [");
                self.list(&operands[1..], |printer, &operand| printer.typed_value(operand));
                self.mark("]");
            }
            _ => self.operands(operands),
        }
    }

    fn terminator(&mut self, data: &InstData) {
        let (operands, blocks) = (&data.operands[..], &data.blocks[..]);
        match data.op {
            Op::Unreachable => {}
            Op::Ret if operands.is_empty() => self.spaced_type(Type::Void),
            Op::Jump => {
                self.mark(" ");
                self.label(blocks[0]);
            }
            Op::Switch => {
                self.mark(" ");
                self.case(operands[0], blocks[0]);
                self.mark(" [");
                for (value, block) in data.cases() {
                    self.put(Class::LineBreak, "\n    ");
                    self.case(value, block);
                }
                self.put(Class::LineBreak, "\n  ");
                self.mark("]");
            }
            Op::IndirectBr => {
                self.operands(operands);
                self.mark(",");
                self.labels(blocks);
            }
            Op::CatchSwitch { unwinds_here } => {
                let (handlers, unwind) = blocks.split_at(blocks.len() - usize::from(unwinds_here));
                self.pad("within", operands[0]);
                self.labels(handlers);
                self.unwind(unwind.first());
            }
            Op::CatchRet => {
                self.pad("from", operands[0]);
                self.word("to");
                self.mark(" ");
                self.label(blocks[0]);
            }
            Op::CleanupRet => {
                self.pad("from", operands[0]);
                self.unwind(blocks.first());
            }
            _ => {
                self.operands(operands);
                for &block in blocks {
                    self.mark(", ");
                    self.label(block);
                }
            }
        }
    }

    fn case(&mut self, value: Value, block: Block) {
        self.typed_value(value);
        self.mark(", ");
        self.label(block);
    }

    fn type_then_operands(&mut self, ty: Type, operands: &[Value]) {
        self.spaced_type(ty);
        for &operand in operands {
            self.mark(", ");
            self.typed_value(operand);
        }
    }

    /// A keyword that starts a further line of the instruction.
    pub(super) fn continued(&mut self, word: &str) {
        self.put(Class::LineBreak, "\n          ");
        self.put(Class::Keyword, word);
    }

    pub(super) fn label(&mut self, block: Block) {
        self.ty(Type::Label);
        self.mark(" ");
        self.block(block);
    }

    pub(super) fn labels(&mut self, blocks: &[Block]) {
        self.mark(" [");
        self.list(blocks, |printer, &block| printer.label(block));
        self.mark("]");
    }

    pub(super) fn unwind(&mut self, target: Option<&Block>) {
        self.word("unwind");
        self.mark(" ");
        match target {
            Some(&block) => self.label(block),
            None => self.put(Class::Keyword, "to caller"),
        }
    }

    fn pad(&mut self, word: &str, pad: Value) {
        self.word(word);
        self.mark(" ");
        self.value(pad);
    }

    fn ordering(&mut self, access: Access) {
        if let Some(scope) = access.sync_scope {
            let scope = &self.context[scope];
            self.word("syncscope");
            self.mark("(");
            push_quoted(self.token(Class::Constant), scope);
            self.mark(")");
        }
        if let Some(ordering) = access.ordering {
            self.word(ordering.keyword());
        }
    }

    fn alignment(&mut self, align: Option<Align>) {
        if let Some(align) = align {
            self.numbered(Class::Noise, ", align ", align.bytes(), "");
        }
    }

    /// A value with its type, or a metadata node alone.
    pub(super) fn metadata_operand(&mut self, value: Value) {
        match self.func().type_of(value) {
            Type::Metadata => self.value(value),
            _ => self.typed_value(value),
        }
    }

    fn debug_record(&mut self, record: &DebugRecord, operands: &[Value]) {
        self.mark(match record.kind {
            DebugKind::Declare => "#dbg_declare(",
            DebugKind::DeclareValue => "#dbg_declare_value(",
            DebugKind::Value => "#dbg_value(",
            DebugKind::Assign { .. } => "#dbg_assign(",
            DebugKind::Label => "#dbg_label(",
        });
        let has_address = matches!(record.kind, DebugKind::Assign { .. });
        let (values, address) = operands.split_at(operands.len() - usize::from(has_address));
        if record.kind != DebugKind::Label {
            self.mark(if record.arg_list { "!DIArgList(" } else { "" });
            self.list(values, |printer, &value| printer.metadata_operand(value));
            self.mark(if record.arg_list { "), " } else { ", " });
        }
        self.list([record.variable].into_iter().chain(record.expression), Printer::metadata);
        if let DebugKind::Assign { id, address_expression } = record.kind {
            self.mark(", ");
            self.metadata(id);
            self.mark(", ");
            self.metadata_operand(address[0]);
            self.mark(", ");
            self.metadata(address_expression);
        }
        self.mark(", ");
        self.metadata(record.location);
        self.mark(")");
    }
}
