//! Whether one run refines another. Where a difference might be allowed, it is only unsure.

use std::borrow::Cow;

use phiscope_exec::{
    Byte, Datum, Effect, EffectKind, Ending, Latitude, Names, Outcome, Place, Region,
};
use phiscope_ir::{Function, GlobalKind, Int, Name};

use super::callees::is_idle;
use crate::exposure::Reach;

/// The first way in which a run does not refine the original's.
pub struct Difference {
    /// As the end of a sentence that begins with the input.
    pub words: String,
    /// If not, the two values are unlike in a way that LLVM may allow.
    pub is_clear: bool,
}

pub struct Judge<'a> {
    pub original: &'a Function,
    pub names: &'a Names,
    /// Whether a run turned a pointer into a number, which we cannot compare with a pointer.
    saw_addresses: bool,
    /// The variables that no other function can read, and who can.
    private: &'a [(Name, Reach)],
    /// What a variable holds until it is touched.
    pub initial: &'a mut dyn FnMut(Name) -> Option<Vec<Byte>>,
}

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    Refines,
    Unsure,
    Differs,
}

impl Grade {
    fn with_words(self, words: impl FnOnce() -> String) -> Result<(), Difference> {
        match self {
            Grade::Refines => Ok(()),
            _ => Err(Difference { words: words(), is_clear: self == Grade::Differs }),
        }
    }
}

/// The calls and volatile accesses of a run that count as effects.
pub fn effects_of(outcome: &Outcome) -> Vec<&Effect> {
    outcome.effects.iter().filter(|effect| !is_idle(effect)).collect()
}

/// Whether a run was stopped before it had done all that it would.
pub fn is_cut_short(outcome: &Outcome) -> bool {
    matches!(outcome.ending, Ending::Limit(_) | Ending::Unmodelled(_) | Ending::Invalid(_))
}

impl<'a> Judge<'a> {
    pub fn new(
        original: &'a Function,
        [before, after]: [&'a Outcome; 2],
        private: &'a [(Name, Reach)],
        initial: &'a mut dyn FnMut(Name) -> Option<Vec<Byte>>,
    ) -> Judge<'a> {
        let mut latitude = before.latitude.iter().chain(&after.latitude);
        let saw_addresses =
            latitude.any(|it| matches!(it, Latitude::Address | Latitude::BufferAddress));
        Judge { original, names: &before.names, saw_addresses, private, initial }
    }

    /// The original's run is whole and defined. If the other was cut short, what it did until
    /// then is compared.
    pub fn compare(&mut self, before: &Outcome, after: &Outcome) -> Result<(), Difference> {
        let (old, new) = (effects_of(before), effects_of(after));
        for (a, b) in old.iter().zip(&new) {
            let printed = [&before.output[..a.printed], &after.output[..b.printed]];
            grade(printed[0] == printed[1])
                .with_words(|| format!("{} before it {}", printing(printed), doing(b)))?;
            self.effect(a, b)?;
        }
        let next = |effects: &[&Effect], outcome| match effects.get(old.len().min(new.len())) {
            Some(effect) => format!("next {}", doing(effect)),
            None => ending(outcome),
        };
        let stops_early = is_cut_short(after)
            || matches!(after.ending, Ending::Undefined(_))
            || after.ending == Ending::Endless && before.ending != Ending::Endless;
        let is_behind = stops_early && new.len() <= old.len();
        grade(is_behind || old.len() == new.len())
            .with_words(|| contrast(&next(&old, before), &next(&new, after)))?;
        if is_behind && !is_cut_short(after) {
            return Grade::Differs.with_words(|| contrast(&ending(before), &ending(after)));
        }
        // A failed `assert` prints the name of its function.
        let streams =
            [(&before.output, &after.output), (&before.error_output, &after.error_output)];
        for (old, new) in &streams[..if before.ending == Ending::Aborted { 1 } else { 2 }] {
            grade(old == new || is_behind && old.starts_with(new))
                .with_words(|| printing([old, new]))?;
        }
        if is_behind {
            return Ok(());
        }
        self.endings(before, after)?;
        // The count includes a byte that was only looked at, so it is no certain sign.
        grade(before.input_read == after.input_read).min(Grade::Unsure).with_words(|| {
            contrast(
                &format!("reads {} bytes of input", before.input_read),
                &format!("reads {}", after.input_read),
            )
        })
    }

    fn effect(&mut self, old: &Effect, new: &Effect) -> Result<(), Difference> {
        let callee = match (&old.kind, &new.kind) {
            (EffectKind::Call { callee: a, .. }, EffectKind::Call { callee: b, .. }) => {
                self.datum(a, b)
            }
            (a, b) => grade(a == b),
        };
        let is_on_stack = |effect: &Effect| {
            matches!(effect.kind, EffectKind::VolatileLoad | EffectKind::VolatileStore)
                && matches!(effect.arguments[0], Datum::Pointer { place: Place::Escaped(_), .. })
        };
        // A pass may split a stack object, and so give a volatile access another type or offset.
        let action = match is_on_stack(old) && is_on_stack(new) {
            true if old.arguments.iter().zip(&new.arguments).any(is_retyped) => Grade::Unsure,
            true if old.arguments[0] != new.arguments[0] => {
                self.data(&old.arguments[1..], &new.arguments[1..]).max(Grade::Unsure)
            }
            _ => self.data(&old.arguments, &new.arguments),
        };
        let action = callee.max(action);
        action.with_words(|| contrast(&doing(old), &doing(new)))?;
        let (memory, place) = self.memory(&old.memory, &new.memory);
        memory
            .with_words(|| format!("{place} holds something else when the new code {}", doing(new)))
    }

    fn endings(&mut self, before: &Outcome, after: &Outcome) -> Result<(), Difference> {
        use Ending::*;
        let result = match (&before.ending, &after.ending) {
            (NeverReturned | Endless, NeverReturned | Endless) => Grade::Refines,
            // What points to this call's stack means nothing now.
            (Returned(Some(Datum::Pointer { place: Place::Escaped(_), .. })), Returned(_))
                if before.ending != after.ending && points_to_freed(before) =>
            {
                Grade::Unsure
            }
            (Returned(Some(a)), Returned(Some(b))) | (Threw(a), Threw(b)) => self.datum(a, b),
            (a, b) => grade(a == b),
        };
        let (memory, place) = self.memory(&before.memory, &after.memory);
        if result >= memory {
            return result.with_words(|| contrast(&ending(before), &ending(after)));
        }
        memory.with_words(|| format!("the new code leaves something else in {place}"))
    }

    fn data(&mut self, old: &[Datum], new: &[Datum]) -> Grade {
        old.iter()
            .zip(new)
            .map(|(a, b)| self.datum(a, b))
            .fold(grade(old.len() == new.len()), Grade::max)
    }

    fn datum(&mut self, old: &Datum, new: &Datum) -> Grade {
        let is_within = |known: &Int, undef: &Int, bits: &Int| {
            bits.bits() == known.bits() && &(bits & &!undef) == known
        };
        match (old, new) {
            (Datum::Poison, _) => Grade::Refines,
            (Datum::Members(old), Datum::Members(new)) => self.data(old, new),
            (Datum::Members(old), Datum::Poison) => {
                grade(old.iter().all(|it| *it == Datum::Poison))
            }
            (Datum::Undef { known, undef }, Datum::Number(bits)) => {
                grade(is_within(known, undef, bits))
            }
            (Datum::Undef { known, undef }, Datum::Undef { known: least, undef: free }) => {
                grade(is_within(known, undef, least) && is_within(known, undef, &(least | free)))
            }
            (Datum::Undef { undef, .. }, Datum::Pointer { .. }) if undef.is_all_ones() => {
                Grade::Refines
            }
            (Datum::Undef { .. }, Datum::Pointer { .. }) => Grade::Unsure,
            _ if old == new => Grade::Refines,
            (
                &Datum::Pointer { place: a, offset: from },
                &Datum::Pointer { place: b, offset: to },
            ) => self.other_pointer((a, from), (b, to)),
            (Datum::Pointer { .. }, Datum::Number(_)) if self.saw_addresses => Grade::Unsure,
            _ => Grade::Differs,
        }
    }

    /// Two pointers that are not the same. Stack objects are numbered as they are seen, and
    /// constants may be merged where their bytes agree.
    fn other_pointer(&mut self, old: (Place, i64), new: (Place, i64)) -> Grade {
        let kind = |place| match place {
            Place::Global(name) => {
                Some(self.original.context.global(name).map(|it| it.kind.clone()))
            }
            _ => None,
        };
        let is_constant = |place| {
            matches!(kind(place), Some(None | Some(GlobalKind::Variable { constant: true, .. })))
        };
        let is_alias = |place| matches!(kind(place), Some(Some(GlobalKind::Alias(_))));
        let may_be_alike = match (old.0, new.0) {
            (a, b) if a == b => false,
            (a, b) if self.saw_addresses || is_alias(a) || is_alias(b) => true,
            (Place::Buffer(_), _) | (_, Place::Buffer(_)) => false,
            (Place::Global(a), Place::Global(b)) if is_constant(old.0) && is_constant(new.0) => {
                let mut rest = |name, offset: i64| {
                    Some((self.initial)(name)?.get(usize::try_from(offset).ok()?..)?.to_vec())
                };
                let contents = rest(a, old.1).zip(rest(b, new.1));
                let is_same_bits = |(a, b): (&Byte, &Byte)| match (a, b) {
                    (Byte::Bits { undef: 0, .. }, Byte::Bits { undef: 0, .. }) => a == b,
                    _ => true,
                };
                contents.is_none_or(|(old, new)| old.iter().zip(&new).all(is_same_bits))
            }
            (Place::Global(name), _) => name == self.original.name || is_constant(old.0),
            (Place::Escaped(_) | Place::Label { .. }, _) => true,
        };
        if may_be_alike { Grade::Unsure } else { Grade::Differs }
    }

    /// The worst grade, and where.
    fn memory(&mut self, old: &[Region], new: &[Region]) -> (Grade, String) {
        let mut worst = (Grade::Refines, None);
        // A call that may read nothing is shown nothing.
        let is_shown = !old.is_empty() && !new.is_empty()
            || old.iter().chain(new).all(|it| matches!(it.place, Place::Global(_)));
        // The C library's own variables, such as `errno`, are not the module's.
        let context = &self.original.context;
        let is_ours = |place: &Place| !matches!(*place, Place::Global(name) if context.global(name).is_none());
        let only_new =
            new.iter().filter(|region| old.iter().all(|other| other.place != region.place));
        for place in
            old.iter().chain(only_new).map(|it| it.place).filter(|place| is_shown && is_ours(place))
        {
            let [a, b] = [old, new].map(|regions| {
                match (regions.iter().find(|it| it.place == place), place) {
                    (Some(region), _) => Some(Cow::from(&region.bytes)),
                    (None, Place::Global(name)) => (self.initial)(name).map(Cow::from),
                    (None, _) => None,
                }
            });
            let found = match (a, b) {
                (Some(a), Some(b)) if a.len() == b.len() => {
                    a.iter().zip(&*b).map(|(&a, &b)| self.byte(a, b)).max()
                }
                _ => Some(Grade::Unsure),
            };
            // Only a later call of these functions could tell, if any could.
            let found = match self.private.iter().find(|&&(name, _)| place == Place::Global(name)) {
                Some((_, Reach::Nobody)) => None,
                Some(_) => found.min(Some(Grade::Unsure)),
                None => found,
            };
            if let Some(found) = found.filter(|&it| it > worst.0) {
                worst = (found, Some(place));
            }
        }
        let words = |place| match place {
            Place::Escaped(_) => "memory that the function allocated".to_owned(),
            _ => self.names.place(&self.original.context, place),
        };
        (worst.0, worst.1.map(words).unwrap_or_default())
    }

    fn byte(&mut self, old: Byte, new: Byte) -> Grade {
        match (old, new) {
            _ if old == new => Grade::Refines,
            (Byte::Poison, _) | (Byte::Bits { undef: 0xff, .. }, Byte::Pointer { .. }) => {
                Grade::Refines
            }
            (Byte::Bits { known, undef }, Byte::Bits { known: least, undef: free }) => {
                grade(least & !undef == known && free & !undef == 0)
            }
            (
                Byte::Pointer { place: a, offset: from, .. },
                Byte::Pointer { place: b, offset: to, .. },
            ) => self.other_pointer((a, from), (b, to)),
            (Byte::Pointer { .. }, Byte::Bits { .. }) if self.saw_addresses => Grade::Unsure,
            (Byte::Bits { .. }, Byte::Pointer { .. }) if old != Byte::from(0) => Grade::Unsure,
            _ => Grade::Differs,
        }
    }
}

fn grade(refines: bool) -> Grade {
    if refines { Grade::Refines } else { Grade::Differs }
}

/// Whether two values may be the same bytes, read as different types.
fn is_retyped(pair: (&Datum, &Datum)) -> bool {
    use Datum::*;
    match pair {
        (Members(old), Members(new)) => {
            old.len() != new.len() || old.iter().zip(new).any(is_retyped)
        }
        (Members(_), _) | (_, Members(_)) => true,
        _ => matches!(pair, (Number(_), Pointer { .. }) | (Pointer { .. }, Number(_))),
    }
}

fn doing(effect: &Effect) -> String {
    match effect.kind {
        EffectKind::Call { .. } => format!("calls {}", effect.text),
        _ => format!("makes a {}", effect.text),
    }
}

fn contrast(old: &str, new: &str) -> String {
    // Two NaNs, or pointers to two objects that the function allocated, may read alike.
    let aside = if old == new { ", which has other bits" } else { "" };
    format!("the original {old}, but the new code {new}{aside}")
}

fn ending(outcome: &Outcome) -> String {
    match &outcome.ending {
        Ending::Undefined(reason) => format!("has undefined behaviour: {reason}"),
        Ending::NeverReturned => {
            let call = outcome.effects.last().map_or("a call", |effect| &effect.text);
            format!("stops in {call}, which may never return")
        }
        Ending::Endless => "never ends, because it comes back to the same state".to_owned(),
        Ending::Threw(_) => "passes on an exception".to_owned(),
        Ending::Aborted => "aborts".to_owned(),
        Ending::Exited(status) => format!("exits with status {status}"),
        _ => outcome.summary.replacen("returned", "returns", 1),
    }
}

/// How two runs that were both stopped have printed different things, if they have.
pub fn outputs_so_far(before: &Outcome, after: &Outcome) -> Option<Difference> {
    let (old, new) = (&before.output, &after.output);
    let agree = old.starts_with(new) || new.starts_with(old);
    let has_effects = !before.effects.is_empty() || !after.effects.is_empty();
    grade(agree || has_effects).with_words(|| printing([old, new])).err()
}

/// Two outputs, from the line in which they first differ.
fn printing([old, new]: [&[u8]; 2]) -> String {
    const MAX_SHOWN: usize = 40;
    let same = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let line = old[..same].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let start = line.max(same.saturating_sub(MAX_SHOWN / 2));
    let [old, new] = [old, new].map(|output| match &output[start..] {
        [] if start == 0 => "prints nothing".to_owned(),
        [] => "prints no more".to_owned(),
        rest => {
            let shown = String::from_utf8_lossy(&rest[..rest.len().min(MAX_SHOWN)]);
            format!("prints {shown:?}{}", if rest.len() > MAX_SHOWN { "…" } else { "" })
        }
    });
    let place = if start > 0 { "after the same output at first, " } else { "" };
    format!("{place}{}", contrast(&old, &new))
}

/// Whether the result points to memory that is gone.
fn points_to_freed(outcome: &Outcome) -> bool {
    let Ending::Returned(Some(Datum::Pointer { place, .. })) = outcome.ending else { return false };
    outcome.memory.iter().all(|region| region.place != place || region.bytes.is_empty())
}
