//! A load can extend its value for free. So an extension moves up through the arithmetic that lies
//! between it and a load, and that arithmetic is done in the wide type.
//!
//! ```text
//! %n = load i32, ptr %p                 %n = load i32, ptr %p
//! %m = add nsw i32 %n, 1           →    %n.wide = sext i32 %n to i64
//! %i = sext i32 %m to i64               %m = add nsw i64 %n.wide, 1
//! ```

use phiscope_analysis::{TargetFeatures, UnreachableBlocks};
use phiscope_ir::{BinaryOp, Editor, Function, Inst, Op, Position, Type};

use super::shapes::extension::{Extension, Promotion, is_extending_load, loaded, promote};
use crate::rule::found;
use crate::{Condition, Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "promote-extension",
    title: "Move an extension up to a load",
    concept: "type promotion",
    llvm: "CodeGenPrepare::tryToPromoteExts",
    conditions: &[&NO_OVERFLOW],
    finders: &[Finder::Inst(|search, extension| found(find(search, extension)))],
};

static NO_OVERFLOW: Condition = Condition::correct(
    "no-overflow",
    "The wide operation gives the same number as the narrow one",
    "{operation} has no `{flag}`, so it may wrap around in {narrow} and not in {wide}",
);

/// How many instructions one step goes through.
const MAX_DEPTH: u32 = 12;

/// One promotion, and for each extension that it makes, whether and how that moves on.
struct Climb {
    promotion: Promotion,
    further: Vec<Option<Climb>>,
}

struct PromoteExtension {
    inst: Inst,
    climb: Climb,
    load: Inst,
}

fn find(search: &mut Search, inst: Inst) -> Option<PromoteExtension> {
    let func = search.func;
    let extension = Extension::at(func, inst)?;
    let operation = extension.source.as_inst()?;
    let is_reachable = || !search.remembered::<UnreachableBlocks>().contains(func.block_of(inst));
    (TargetFeatures::of(func).has_extending_loads && is_reachable()).then_some(())?;

    let safe = extension.promotion(func);
    search.shortcut(safe.is_some())?;
    let may_wrap =
        matches!(func[operation].op, Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul));
    let promotion = safe.or(may_wrap.then_some(Promotion::Widen(operation)))?;
    let (climb, ends) = climb(func, extension, promotion, 0, 0)?;
    let at_load = ends.into_iter().find(|&end| loaded(func, end).is_some())?;
    let load = loaded(func, at_load).filter(|_| is_extending_load(func, at_load))?;
    check!(
        search,
        NO_OVERFLOW,
        safe.is_some(),
        operation,
        flag = if extension.is_signed { "nsw" } else { "nuw" },
        narrow = func[operation].ty,
        wide = func[inst].ty
    );
    Some(PromoteExtension { inst, climb, load })
}

/// Plans to move `extension` up for as long as that adds at most one instruction, of which `debt`
/// are added already. Also gives the extensions that are worth having at the end.
fn climb(
    func: &Function,
    extension: Extension,
    promotion: Promotion,
    debt: u32,
    depth: u32,
) -> Option<(Climb, Vec<Extension>)> {
    let ((successors, cost), saved) = (extension.successors(func, promotion), extension.cost(func));
    let debt = (debt + cost).saturating_sub(saved);
    let multiplies = saved == 0 && successors.len() > 1;
    if debt > 1 || multiplies || depth > MAX_DEPTH || !extension.fits_register(func) {
        return None;
    }
    let (mut further, mut ends) = (Vec::new(), Vec::new());
    for next in successors {
        let onward = next.promotion(func).and_then(|way| climb(func, next, way, debt, depth + 1));
        let (onward, reached) = onward.unzip();
        further.push(onward);
        ends.extend(reached.unwrap_or_else(|| vec![next]));
    }
    // The narrow value of a load with other uses must be kept too, so that extension is not free.
    ends.retain(|&end| {
        cost <= saved || loaded(func, end).is_none_or(|it| serves_all(func, end, it))
    });
    (!ends.is_empty()).then_some((Climb { promotion, further }, ends))
}

/// Whether every use of `load`, but for the one that is being promoted, extends it in this way.
fn serves_all(func: &Function, extension: Extension, load: Inst) -> bool {
    let others = func.users(load).filter(|&user| Extension::at(func, user) != Some(extension));
    others.take(2).count() <= 1
}

impl Rewrite for PromoteExtension {
    fn explain(&self, func: &Function) -> Explanation {
        let template = match self.climb.promotion {
            Promotion::Merge(_) => {
                "Merge the extension {inst} with the cast {source}, and move it up to {load}. A \
                 load can extend its value to {wide} for free."
            }
            Promotion::Widen(_) => {
                "Compute {source} in {wide}, and move the extension {inst} up to {load}. A load \
                 can extend its value for free."
            }
        };
        let (inst, wide): (_, Type) = (self.inst, func[self.inst].ty);
        Explanation::new(say!(
            template,
            inst,
            source = func[inst].operands[0],
            load = self.load,
            wide
        ))
    }

    fn apply(&self, edit: &mut Editor) {
        let mut waiting = vec![(self.inst, Some(&self.climb))];
        let mut is_placed = false;
        while let Some((inst, climb)) = waiting.pop() {
            let Some(extension) = Extension::at(edit, inst) else { continue };
            // Two operands may share an instruction, which the first of them has changed by now.
            let promotion = match inst == self.inst {
                true => Some(self.climb.promotion),
                false => extension.promotion(edit),
            };
            if let Some((climb, promotion)) = climb.zip(promotion) {
                let successors = promote(edit, inst, promotion).into_iter();
                waiting.extend(successors.zip(climb.further.iter().map(Option::as_ref)).rev());
            } else if extension.source == self.load && !std::mem::replace(&mut is_placed, true) {
                edit.move_inst(inst, Position::After(self.load));
            }
        }
    }
}
