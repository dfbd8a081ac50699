//! `memset`, `memcpy` and `memmove` of a few bytes. Any other is an effect.

use phiscope_ir::{Attribute, Function, Inst, Op, TailKind, Type};

use super::intrinsics::intrinsic_name;
use super::pointers::OBJECT_BITS;
use super::promises::{Contract, Note, Place, name_of};
use super::{Definedness, Lane, Run, Val};

const MAX_BYTES: u64 = 64;

/// Which of the three `inst` is, and its length.
pub fn short_transfer(func: &Function, inst: Inst) -> Option<(&str, u64)> {
    let (context, Op::Call(_), &[to, from, length, volatile, callee]) =
        (&func.context, func[inst].op, &func[inst].operands[..])
    else {
        return None;
    };
    let mut words = intrinsic_name(context, callee)?.split('.');
    let (name, source) = match words.next()? {
        _ if words.any(|word| word == "pattern" || word == "element") => return None,
        name @ ("memcpy" | "memmove") => (name, Type::PTR),
        name @ "memset" => (name, Type::Int(8)),
        _ => return None,
    };
    let is_plain =
        [to, from].map(|it| func.type_of(it)) == [Type::PTR, source] && context.is_zero(volatile);
    Some((name, context.as_int(length)?.to_u64().filter(|&size| size <= MAX_BYTES && is_plain)?))
}

impl Run<'_> {
    /// Gives nothing, and does nothing, if `inst` must be an effect.
    pub(super) fn transfer(&mut self, inst: Inst, operands: &[Val]) -> Option<()> {
        let (world, func, t) = (self.world, self.subject.func, &self.world.terms);
        let (name, size) = short_transfer(func, inst)?;
        let (mut contract, mut undefined) = (Contract::of(func, inst), Vec::new());
        let mut operands = [operands[0].clone(), operands[1].clone()];
        for (index, operand) in operands.iter_mut().enumerate() {
            let ty = func.type_of(func[inst].operands[index]);
            world.keep(&mut contract, Place::Argument(index), ty, operand, &mut undefined);
        }
        let is_true = |&note: &Note| match (note, name_of(world.context, note)) {
            (Note::Tail(TailKind::Tail), _) => self.subject.hides_stack_from(inst),
            (
                Note::Attribute(Place::Argument(_), Attribute::Keyword { value, .. }),
                "dereferenceable" | "dereferenceable_or_null",
            ) => value.bytes().is_some_and(|bytes| bytes <= size),
            (_, name) => name == "nounwind",
        };
        let [to, from] = operands;
        // Each byte would be undef by itself.
        let is_undef = name == "memset" && from.definedness() == Definedness::Unknown;
        if !contract.demands.is_empty()
            || !contract.promises.iter().all(is_true)
            || is_undef
            || world.must_initialize
        {
            return None;
        }
        if size > 0 {
            undefined.extend(self.faults_of_access(&to, size, true));
            let (target, source) = (to.lanes[0].bits, from.lanes[0]);
            let bytes = if name == "memset" {
                Val::of(
                    (0..size)
                        .map(|_| Lane { bits: t.zext(source.bits, OBJECT_BITS + 8), ..source }),
                )
            } else {
                undefined.extend(self.faults_of_access(&from, size, false));
                self.memory.read(world, self.reach, source.bits, size)
            };
            if name == "memcpy" {
                let [(object, start), (other, offset)] =
                    [target, source.bits].map(|it| world.split(it));
                let is_near = |a, b| t.ult(t.difference(a, b), t.like(a, size.into()));
                let overlap = t.or(is_near(start, offset), is_near(offset, start));
                undefined.push(t.all([t.eq(object, other), t.ne(start, offset), overlap]));
            }
            self.memory.write(self.reach, target, bytes, false);
        }
        self.undefined_if(undefined);
        Some(())
    }
}
