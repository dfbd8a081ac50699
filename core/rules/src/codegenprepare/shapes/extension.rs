//! Moves a `sext` or a `zext` above the instruction that it extends, which then works in the wide
//! type. LLVM calls this promoting that instruction.

use phiscope_analysis::TargetFeatures;
use phiscope_ir::{
    BinaryOp, CastOp, Editor, Flags, Function, Inst, InstData, Op, Position, Type, Value,
};

use crate::support::build::above;
use crate::support::metadata::copy_metadata;

/// An extension that is in the function, or that a promotion would make.
#[derive(Clone, Copy, PartialEq)]
pub struct Extension {
    pub is_signed: bool,
    pub source: Value,
    pub bits: u32,
}

/// What happens when an extension moves up by one instruction.
#[derive(Clone, Copy)]
pub enum Promotion {
    /// It meets another cast, and the two become this one.
    Merge(Extension),
    /// This operation is widened, and each of its operands is extended.
    Widen(Inst),
}

impl Extension {
    pub fn at(func: &Function, inst: Inst) -> Option<Extension> {
        let Op::Cast(op @ (CastOp::SExt | CastOp::ZExt)) = func[inst].op else { return None };
        let (source, bits) = (func[inst].operands[0], func[inst].ty.int_bits()?);
        Some(Extension { is_signed: op == CastOp::SExt, source, bits })
    }

    /// Whether it does nothing, as when a `trunc` and an extension have cancelled out.
    pub fn is_idle(self, func: &Function) -> bool {
        func.type_of(self.source) == Type::Int(self.bits)
    }

    /// The machine instructions that it takes. Writing a 32-bit register clears its upper half.
    pub fn cost(self, func: &Function) -> u32 {
        let is_implicit = !self.is_signed && func.type_of(self.source) == Type::Int(32);
        u32::from(!(self.is_idle(func) || is_implicit && self.bits == 64))
    }

    pub fn fits_register(self, func: &Function) -> bool {
        self.bits.is_power_of_two()
            && (8..=TargetFeatures::of(func).widest_register).contains(&self.bits)
    }

    /// The flag that promises that the narrow result is the same number as the wide one.
    pub fn no_wrap(self) -> Flags {
        if self.is_signed { Flags::NSW } else { Flags::NUW }
    }

    /// `None` if moving up could change the result.
    pub fn promotion(self, func: &Function) -> Option<Promotion> {
        let inst = self.source.as_inst()?;
        let data = &func[inst];
        let keeps_value = match data.op {
            Op::Cast(CastOp::Trunc) => {
                let merged = Extension { source: data.operands[0], ..self };
                return self.undoes(func, inst).then_some(Promotion::Merge(merged));
            }
            Op::Cast(_) => {
                let inner =
                    Extension::at(func, inst).filter(|it| self.is_signed || !it.is_signed)?;
                return Some(Promotion::Merge(Extension { bits: self.bits, ..inner }));
            }
            Op::Binary(BinaryOp::And | BinaryOp::Or) => true,
            // Extending `not x` would make two instructions of one.
            Op::Binary(BinaryOp::Xor) => {
                func.context.as_int(data.operands[1]).is_some_and(|mask| !mask.is_all_ones())
            }
            Op::Binary(BinaryOp::LShr) => !self.is_signed,
            Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl) => {
                data.flags.contains(self.no_wrap())
            }
            _ => false,
        };
        keeps_value.then_some(Promotion::Widen(inst))
    }

    /// Whether `trunc` drops only bits that this kind of extension puts back.
    fn undoes(self, func: &Function, trunc: Inst) -> bool {
        let Some(wide) = func[trunc].operands[0].as_inst() else { return false };
        let is_redundant = match Extension::at(func, wide) {
            Some(inner) => {
                let (narrow, kept) = (func.type_of(inner.source), func[trunc].ty);
                // Merging that one would undo the work of reuse-extended-value.
                let is_deliberate = narrow == kept && func.block_of(wide) != func.block_of(trunc);
                inner.is_signed == self.is_signed
                    && narrow.int_bits() <= kept.int_bits()
                    && !is_deliberate
            }
            None => {
                matches!(func[wide].op, Op::Binary(_)) && func[trunc].flags.contains(self.no_wrap())
            }
        };
        is_redundant && func[wide].ty.int_bits() <= Some(self.bits)
    }

    /// The extensions that take its place after `promotion`, and what they cost.
    pub fn successors(self, func: &Function, promotion: Promotion) -> (Vec<Extension>, u32) {
        match promotion {
            Promotion::Merge(merged) if merged.is_idle(func) => (Vec::new(), 0),
            Promotion::Merge(merged) => {
                let inner = self.source.as_inst().and_then(|inner| Extension::at(func, inner));
                let is_paid = inner.is_some_and(|it| !it.is_signed && it.cost(func) > 0);
                (vec![merged], if is_paid { 0 } else { merged.cost(func) })
            }
            Promotion::Widen(operation) => {
                let variables = func[operation].operands.iter().filter(|it| !it.is_const());
                let new = Vec::from_iter(variables.map(|&source| Extension { source, ..self }));
                let cost = new.iter().map(|extension| extension.cost(func)).sum();
                (new, cost)
            }
        }
    }

    fn data(self) -> InstData {
        let op = if self.is_signed { CastOp::SExt } else { CastOp::ZExt };
        InstData::new(Op::Cast(op), Type::Int(self.bits), [self.source])
    }
}

/// Moves the extension `inst` up, and gives its [successors](Extension::successors).
pub fn promote(edit: &mut Editor, inst: Inst, promotion: Promotion) -> Vec<Inst> {
    let Some(extension) = Extension::at(edit, inst) else { return Vec::new() };
    let operation = match promotion {
        Promotion::Widen(operation) => operation,
        Promotion::Merge(merged) => {
            let new =
                (!merged.is_idle(edit)).then(|| above(edit, inst).inst(merged.data(), "wide"));
            match new {
                Some(new) => edit.supersede(inst, new),
                None => edit.replace(inst, merged.source),
            }
            if let Some(inner) = extension.source.as_inst().filter(|&it| edit.is_unused(it)) {
                edit.remove(inner);
            }
            return Vec::from_iter(new);
        }
    };
    let (narrow, mut successors) = (edit[operation].clone(), Vec::new());
    let mut data = InstData { ty: Type::Int(extension.bits), ..narrow.clone() };
    for operand in &mut data.operands {
        let source = *operand;
        let name = format!("{}.wide", edit.stem(edit.name_of(source), "operand"));
        *operand = above(edit, operation).value(Extension { source, ..extension }.data(), &name);
        successors.extend(operand.as_inst().filter(|_| !source.is_const()));
    }
    let name = format!("{}.wide", edit.stem(narrow.name, narrow.op.keyword()));
    let wide = edit.insert(Position::Before(operation), data, &name);
    edit.replace(inst, wide);
    if edit.is_unused(operation) {
        edit.supersede(operation, wide);
    } else {
        // The flag keeps the promise that the narrow operation made.
        let trunc = InstData::new(Op::Cast(CastOp::Trunc), narrow.ty, [wide.into()]);
        let flags = extension.no_wrap();
        let trunc = edit.insert(Position::After(wide), trunc.with_flags(flags), "narrow");
        copy_metadata(edit, operation, trunc, &["dbg"]);
        edit.note_copy(operation, wide);
        edit.supersede(operation, trunc);
    }
    successors
}

/// Whether `load` can do the work of `extension` itself.
pub fn is_extending_load(func: &Function, extension: Extension) -> bool {
    TargetFeatures::of(func).has_extending_loads
        && extension.fits_register(func)
        && matches!(func.type_of(extension.source), Type::Int(8 | 16 | 32))
        && loaded(func, extension).is_some()
}

/// The load that `extension` extends, if it is of one.
pub fn loaded(func: &Function, extension: Extension) -> Option<Inst> {
    extension.source.as_inst().filter(|&source| matches!(func[source].op, Op::Load(_)))
}
