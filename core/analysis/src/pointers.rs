//! Where a pointer points, and whether it is safe to read through.

use phiscope_ir::{
    Access, Block, CastOp, CompoundType, ConstKind, EntityRef, Flags, Function, GlobalKind, Inst,
    Linkage, Metadata, Op, Type, Value,
};
use smallvec::SmallVec;

use crate::CallSite;

/// How far a chain of casts and offsets is followed. Unreachable code can make one a cycle.
const MAX_CHAIN_LENGTH: usize = 16;

/// An instruction or a constant expression: the two are read alike.
pub struct Operation {
    pub op: Op,
    pub flags: Flags,
    pub operands: SmallVec<[Value; 4]>,
}

pub fn operation(func: &Function, value: Value) -> Option<Operation> {
    if let Some(data) = func.definition(value) {
        return Some(Operation {
            op: data.op,
            flags: data.flags,
            operands: data.operands[..].into(),
        });
    }
    let ConstKind::Expr { op, flags, operands } = func.context.const_kind(value)? else {
        return None;
    };
    Some(Operation {
        op: *op,
        flags: *flags,
        operands: operands.iter().map(|&it| it.into()).collect(),
    })
}

/// What the indices of a `getelementptr` add to its base, in bytes.
pub struct Offset {
    pub constant: i64,
    /// Each index that is not a constant, and what it is multiplied by.
    pub scaled: SmallVec<[(Value, u64); 2]>,
}

pub fn gep_offset(func: &Function, source: Type, indices: &[Value]) -> Option<Offset> {
    let context = &func.context;
    let mut offset = Offset { constant: 0, scaled: SmallVec::new() };
    let mut ty = source;
    for (position, &index) in indices.iter().enumerate() {
        let known = context.as_int(index).and_then(|int| int.to_i64());
        let bytes = if position > 0 && context.struct_body(ty).is_some() {
            let field = u64::try_from(known?).ok()?;
            let bytes = context.remembered_field_offset(ty, field as usize)?;
            ty = context.member_type(ty, field)?;
            i64::try_from(bytes).ok()?
        } else {
            // The lanes of a vector have no padding between them.
            let is_lane = position > 0 && context.is_vector(ty);
            if position > 0 {
                ty = context.member_type(ty, 0)?;
            }
            let stride = if is_lane { context.store_size(ty) } else { context.alloc_size(ty) }?;
            if known.is_none() {
                offset.scaled.push((index, stride));
            }
            known.unwrap_or(0).checked_mul(stride.try_into().ok()?)?
        };
        offset.constant = offset.constant.checked_add(bytes)?;
    }
    Some(offset)
}

/// Splits `pointer` into a base and a constant number of bytes past it.
pub fn base_and_offset(func: &Function, pointer: Value) -> (Value, i64) {
    let step = |&(pointer, so_far): &(Value, i64)| {
        let Operation { op, operands, .. } = operation(func, pointer)?;
        let bytes = match op {
            Op::Cast(CastOp::BitCast) => 0,
            Op::GetElementPtr { source } => {
                gep_offset(func, source, &operands[1..]).filter(|it| it.scaled.is_empty())?.constant
            }
            _ => return None,
        };
        Some((operands[0], so_far.checked_add(bytes)?)).filter(|it| func.type_of(it.0).is_ptr())
    };
    std::iter::successors(Some((pointer, 0)), step)
        .take(MAX_CHAIN_LENGTH)
        .last()
        .unwrap_or((pointer, 0))
}

/// `pointer` without the casts and all-zero offsets around it.
pub fn strip_casts(func: &Function, pointer: Value) -> Value {
    follow(func, pointer, |indices| indices.iter().all(|&index| func.context.is_zero(index)))
}

/// The variable, stack slot or other pointer that `pointer` is an offset from.
pub fn underlying_object(func: &Function, pointer: Value) -> Value {
    follow(func, pointer, |_| true)
}

fn follow(func: &Function, pointer: Value, through: impl Fn(&[Value]) -> bool) -> Value {
    let step = |&pointer: &Value| {
        let Operation { op, operands, .. } = operation(func, pointer)?;
        let passes = match op {
            Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => true,
            Op::GetElementPtr { .. } => through(&operands[1..]),
            _ => false,
        };
        passes.then(|| operands[0]).filter(|&base| func.type_of(base).is_ptr())
    };
    std::iter::successors(Some(pointer), step).take(MAX_CHAIN_LENGTH).last().unwrap_or(pointer)
}

/// Whether using a null pointer of type `ty` is allowed here, as it is in some kernels.
pub fn null_is_valid(func: &Function, ty: Type) -> bool {
    func.context.scalar_type(ty) != Type::PTR || func.has_attribute("null_pointer_is_valid")
}

/// The alignment that an access of `ty` promises.
pub fn access_alignment(func: &Function, access: Access, ty: Type) -> u64 {
    access.align.map(|align| align.bytes()).or_else(|| func.context.abi_alignment(ty)).unwrap_or(1)
}

/// Whether a `ty` at alignment `align` can be read through `pointer` before `block` is entered.
pub fn is_dereferenceable(
    func: &Function,
    pointer: Value,
    block: Block,
    ty: Type,
    align: u64,
) -> bool {
    func.context.store_size(ty).is_some_and(|size| covers(func, pointer, block, size, align, 0))
}

fn covers(
    func: &Function,
    pointer: Value,
    block: Block,
    size: u64,
    align: u64,
    depth: u32,
) -> bool {
    let (base, offset) = base_and_offset(func, pointer);
    let Some(end) = u64::try_from(offset).ok().and_then(|it| it.checked_add(size)) else {
        return false;
    };
    if !(offset as u64).is_multiple_of(align) {
        return false;
    }
    match func.definition(base) {
        Some(select) if select.op == Op::Select && depth < 4 => {
            select.operands[1..].iter().all(|&arm| covers(func, arm, block, end, align, depth + 1))
        }
        // What a load or a call in `block` promises of its result may hold only on the way there.
        Some(data)
            if !matches!(data.op, Op::Alloca { .. }) && func.defined_in(base, block).is_some() =>
        {
            false
        }
        _ => {
            let suffices = |(bytes, aligned)| end <= bytes && align <= aligned;
            extent(func, base).is_some_and(suffices)
                || assumed_extent(func, base, block).is_some_and(suffices)
        }
    }
}

/// Like [`extent`], from the calls of `llvm.assume` in the entry block, if `block` is another.
fn assumed_extent(func: &Function, base: Value, block: Block) -> Option<(u64, u64)> {
    // Otherwise the memory may have been freed since.
    let stays = func.has_attribute("nofree") && func.has_attribute("nosync");
    (stays && matches!(base, Value::Arg(_)) && block != func.entry()).then_some(())?;
    let (mut bytes, mut align) = (0, 1);
    for user in
        func.users(base).take(MAX_CHAIN_LENGTH).filter(|&user| func.block_of(user) == func.entry())
    {
        let Some(site) = CallSite::of(func, user).filter(|site| site.is_intrinsic("assume")) else {
            continue;
        };
        let mut rest = &func[user].operands[site.args().len()..];
        for &(tag, count) in &site.call.bundles {
            let number = match rest.split_off(..count as usize)? {
                &[pointer, number] if pointer == base => {
                    func.context.as_int(number).and_then(|int| int.to_u64())
                }
                _ => None,
            };
            match (&func.context[tag], number) {
                ("dereferenceable", Some(number)) => bytes = bytes.max(number),
                ("align", Some(number)) if number.is_power_of_two() => align = align.max(number),
                _ => {}
            }
        }
    }
    Some((bytes, align))
}

/// How many bytes are known to lie at `base`, and how they are aligned.
fn extent(func: &Function, base: Value) -> Option<(u64, u64)> {
    let context = &func.context;
    let from_attributes = |attribute: &dyn Fn(&str) -> Option<Option<u64>>| {
        let bytes = attribute("dereferenceable")
            .or_else(|| attribute("nonnull").and(attribute("dereferenceable_or_null")))??;
        Some((bytes, attribute("align").flatten().unwrap_or(1)))
    };
    match base {
        Value::Arg(arg) => {
            let attrs = *func.signature.param_attrs.get(arg.index())?;
            from_attributes(&|name| Some(context.attribute(attrs, name)?.bytes()))
        }
        Value::Const(_) => {
            let &ConstKind::Global(name) = context.const_kind(base)? else { return None };
            let global = context
                .global(name)
                .filter(|it| it.linkage != Linkage::MayBeAbsent && !it.implied)?;
            let GlobalKind::Variable { ty, align, .. } = global.kind else { return None };
            Some((context.store_size(ty)?, align.or_else(|| context.abi_alignment(ty))?))
        }
        Value::Inst(inst) => match func[inst].op {
            Op::Alloca { ty, align, .. } => {
                let is_one = |&count: &Value| context.as_int(count).is_some_and(|it| it.is_one());
                let fixed = !matches!(context.compound(ty), Some(CompoundType::Other(_)));
                let align =
                    align.map(|it| it.bytes()).or_else(|| context.preferred_alignment(ty))?;
                (fixed && func[inst].operands.iter().all(is_one))
                    .then_some((context.store_size(ty)?, align))
            }
            Op::Load(_) => from_attributes(&|kind| number_in_metadata(func, inst, kind)),
            _ => {
                let call = CallSite::of(func, inst)?;
                from_attributes(&|name| Some(call.result_attribute(name)?.bytes()))
            }
        },
    }
}

/// The number in `!kind !{i64 8}`. The outer option says whether `!kind` is there at all.
fn number_in_metadata(func: &Function, inst: Inst, kind: &str) -> Option<Option<u64>> {
    let context = &func.context;
    let members = context.tuple(func.metadata(inst, kind)?)?;
    Some(members.first().and_then(|&first| match context[first] {
        Metadata::Const(number) => context.as_int(number.into())?.to_u64(),
        _ => None,
    }))
}
