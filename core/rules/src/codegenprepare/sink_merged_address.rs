//! If the addresses that a select or a phi chooses between differ in only one part, it is enough to
//! choose that part. The load or store can then compute the rest.
//!
//! ```text
//! %p = getelementptr i8, ptr %a, i64 40
//! %q = getelementptr i8, ptr %b, i64 40         %r.part = select i1 %c, ptr %a, ptr %b
//! %r = select i1 %c, ptr %p, ptr %q        →    %sunkaddr = getelementptr i8, ptr %r.part, i64 40
//! load i64, ptr %r                              load i64, ptr %sunkaddr
//! ```
//!
//! A new phi would cost a register, so LLVM only uses a phi of the parts that is there already.

use phiscope_ir::{Editor, Function, Inst, InstData, Int, Op, Position, Value};
use rustc_hash::FxHashMap;

use super::shapes::address::{Address, address_operand, offset_type};
use super::shapes::paths::{Paths, choices};
use crate::rule::found;
use crate::support::dead::remove_if_dead;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "sink-merged-address",
    title: "Choose one part of an address",
    concept: "code sinking",
    llvm: "AddressingModeCombiner",
    conditions: &[&NO_NEW_PHI],
    finders: &[Finder::Inst(|search, access| found(find(search, access)))],
};

static NO_NEW_PHI: Condition = Condition::possible(
    "no-new-phi",
    "No new phi is needed",
    "The addresses in {culprit} differ only in their {part}, but no phi chooses that already, and \
     LLVM does not add one",
);

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Global,
    Base,
    Index,
    Offset,
}

impl Part {
    fn name(self) -> &'static str {
        ["global", "base", "index", "offset"][self as usize]
    }

    /// `address` without this part, and the part. It is `None` if `address` has none.
    fn take(
        self,
        func: &Function,
        pointer: Value,
        mut address: Address,
    ) -> (Address, Option<Value>) {
        let bits = offset_type(func, pointer).int_bits().unwrap_or(64);
        let number = |number: i64| func.context.int(Int::new(bits, number.into()));
        let part = match self {
            Part::Global => address.global.take().filter(|_| address.base.is_none()),
            Part::Base => address.base.take(),
            Part::Index => Some(address.index.take().map_or(number(0), |(index, _)| index)),
            Part::Offset => Some(number(std::mem::take(&mut address.offset)))
                .filter(|_| address.index.is_none()),
        };
        (address, part)
    }

    fn put(self, rest: Address, part: Value, scale: i64) -> Address {
        match self {
            Part::Global | Part::Base => Address { base: Some(part), ..rest },
            Part::Index | Part::Offset => Address { index: Some((part, scale)), ..rest },
        }
    }
}

struct MergedAddress {
    access: Inst,
    paths: Paths,
    part: Part,
    /// What all the addresses share, and the scale of those that have an index.
    rest: Address,
    scale: i64,
    /// The part that belongs to each address, and to each merge that needs no new select.
    known: FxHashMap<Value, Value>,
}

fn find(search: &mut Search, access: Inst) -> Option<MergedAddress> {
    let func = search.func;
    let pointer = func.definition(func[access].operands[address_operand(func, access)?])?;
    matches!(pointer.op, Op::Phi | Op::Select).then_some(())?;
    let paths = Paths::to(search, access)?;
    let (first_end, first) = paths.ends[0];
    let mut scales = paths.ends.iter().filter_map(|(_, address)| Some(address.index?.1));
    let scale = scales.next().unwrap_or(1);
    let is_bare =
        |it: Address| it.offset == 0 && it.index.is_none() && it.global.and(it.base).is_none();
    let addresses = || paths.ends.iter().map(|&(_, address)| address);
    if scales.any(|it| it != scale) || addresses().all(|it| it == first) || addresses().all(is_bare)
    {
        return None;
    }
    let (part, rest, mut known) =
        [Part::Global, Part::Base, Part::Index, Part::Offset].into_iter().find_map(|part| {
            let (rest, model) = part.take(func, first_end, first);
            let split = |&(end, address): &(Value, Address)| {
                let (others, value) = part.take(func, end, address);
                let is_alike = others == rest && func.type_of(value?) == func.type_of(model?);
                is_alike.then_some((end, value?))
            };
            Some((part, rest, paths.ends.iter().map(split).collect::<Option<FxHashMap<_, _>>>()?))
        })?;
    part.put(rest, known[&first_end], scale).terms(func)?;
    rest.registers().all(|shared| paths.is_settled(search, shared)).then_some(())?;
    // A part must have been computed where its address was, which a stepped counter may not be.
    paths.folded.iter().all(|&inst| known.values().all(|&it| it != inst)).then_some(())?;

    let mut phis = paths.merges.iter().copied().filter(|&merge| func[merge].op == Op::Phi);
    let unmatched = phis.find(|&phi| !find_twin(func, phi, &mut known));
    check_none!(search, NO_NEW_PHI, unmatched, part = part.name());
    Some(MergedAddress { access, paths, part, rest, scale, known })
}

/// Looks for a phi that chooses the parts just as `phi` chooses the addresses, and notes it in
/// `known`. Phis may feed each other, so a match is assumed while it is being tested.
fn find_twin(func: &Function, phi: Inst, known: &mut FxHashMap<Value, Value>) -> bool {
    let matches = |twin: Inst| {
        let (mut assumed, mut waiting) =
            (known.clone(), vec![(Value::from(phi), Value::from(twin))]);
        while let Some((address, part)) = waiting.pop() {
            if let Some(earlier) = assumed.insert(address, part) {
                (earlier == part).then_some(())?;
                continue;
            }
            let merge = address.as_inst().filter(|&merge| func[merge].op == Op::Phi)?;
            let twin =
                func.defined_in(part, func.block_of(merge)).filter(|&it| func[it].op == Op::Phi)?;
            for (input, pred) in func[merge].entries() {
                waiting.push((input, func[twin].incoming(pred)?));
            }
        }
        Some(assumed)
    };
    let found = func.phis(func.block_of(phi)).find_map(matches);
    found.map(|assumed| *known = assumed).is_some()
}

impl Rewrite for MergedAddress {
    fn explain(&self, _: &Function) -> Explanation {
        Explanation::new(say!(
            "Compute the address of {access} next to it, and choose only its {part} beforehand. \
             The addresses that {pointer} chooses between differ in nothing else, and the \
             processor can add the rest for free.",
            access = self.access,
            part = self.part.name(),
            pointer = self.paths.pointer
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let (mut known, pointer) = (self.known.clone(), self.paths.pointer);
        // Every phi is known, so the selects that are left form no cycle.
        let mut waiting = vec![pointer];
        while let Some(&select) = waiting.last() {
            let arms = choices(edit, select).unwrap_or_default();
            let missing = arms.iter().find(|arm| !known.contains_key(arm));
            match missing.and_then(|arm| arm.as_inst()) {
                _ if known.contains_key(&select.into()) => _ = waiting.pop(),
                Some(inner) => waiting.push(inner),
                None => {
                    let parts = [known[&arms[0]], known[&arms[1]]];
                    known.insert(select.into(), select_like(edit, select, parts));
                }
            }
        }
        let address = self.part.put(self.rest, known[&pointer.into()], self.scale);
        let sunk = address.build(edit, self.access);
        edit.set_operand(self.access, self.paths.operand, sunk);
        remove_if_dead(edit, pointer.into());
    }
}

/// A select that makes the same choice as `select`, between `parts`.
fn select_like(edit: &mut Editor, select: Inst, parts @ [first, second]: [Value; 2]) -> Value {
    if first == second {
        return first;
    }
    let operands = [edit[select].operands[0]].into_iter().chain(parts);
    let data = InstData::new(Op::Select, edit.type_of(first), operands);
    let data = InstData { metadata: edit[select].metadata.clone(), ..data };
    let name = format!("{}.part", edit.stem(edit[select].name, "address"));
    let new = edit.insert(Position::Before(select), data, &name);
    edit.note_copy(select, new);
    new.into()
}
