//! A switch on `x + c`, or on an extension of `x`, becomes a switch on `x` with other cases. A
//! switch whose top bits never vary uses a narrower type.
//!
//! ```text
//! %code = zext i8 %c to i32
//! switch i32 %code, … [ i32 43, … ]     →     switch i8 %c, … [ i8 43, … ]
//! ```

use phiscope_analysis::values::known_bits;
use phiscope_analysis::values::law::{Plan, is_good_type_change};
use phiscope_ir::{BinaryOp, CastOp, Inst, Int, Op, Type, Value};

use super::shapes::{Edit, Edits, at, cast_of, with_constant};
use crate::rule::found;
use crate::{Finder, Rule, Search};

pub static RULE: Rule = Rule {
    id: "switch-on-source",
    title: "Switch on a simpler value",
    concept: "switch simplification",
    llvm: "InstCombinerImpl::visitSwitchInst",
    conditions: &[],
    finders: &[Finder::Inst(|search, inst| found(find(search, inst)))],
};

fn find(search: &mut Search, inst: Inst) -> Option<Edits> {
    let func = search.func;
    (func[inst].op == Op::Switch).then_some(())?;
    let tested = Some(func[inst].operands[0]).filter(|tested| !tested.is_const())?;
    let cases = func[inst].cases().map(|(case, _)| func.context.as_int(case));
    let (cases, width) = (cases.collect::<Option<Vec<&Int>>>()?, func.type_of(tested).int_bits()?);
    let switching = |plan, value: Value, new_case: &dyn Fn(&Int) -> Int, reason| {
        let values =
            [value].into_iter().chain(cases.iter().map(|case| func.context.int(new_case(case))));
        let edits = values.enumerate().map(|(index, value)| Edit::SetOperand(inst, index, value));
        Some(Edits { inst, plan, edits: edits.collect(), reason })
    };
    let because = |source: Value, why: &'static str| {
        say!("Switch on {source} in place of {tested}, because {why}.", source, tested, why)
    };
    at(search, inst, |_, query| {
        let mut plan = Plan::new(func);
        if let Some((source, offset)) = with_constant(func, BinaryOp::Add, tested) {
            let reason = because(source, "the constant can be subtracted from each case");
            return switching(plan, source, &|case| case - offset, reason);
        }
        for (cast, extend) in
            [(CastOp::ZExt, Int::zext as fn(&Int, u32) -> Int), (CastOp::SExt, Int::sext)]
        {
            let Some(source) = cast_of(func, cast, tested) else { continue };
            let narrow = func.type_of(source).int_bits()?;
            if cases.iter().all(|&case| extend(&case.zext(narrow), width) == *case) {
                let reason = because(source, "each case fits in the narrower type");
                return switching(plan, source, &|case| case.zext(narrow), reason);
            }
        }
        let known = known_bits(query, tested)?;
        let zeros =
            cases.iter().map(|case| case.leading_zeros()).fold(known.leading_zeros(), u32::min);
        let ones = cases.iter().map(|&case| (!case).leading_zeros());
        let narrow = width - zeros.max(ones.fold((!&known.ones).leading_zeros(), u32::min));
        let ty = Type::Int(narrow);
        (0 < narrow && narrow < width && is_good_type_change(func, Type::Int(width), ty))
            .then_some(())?;
        let low = plan.resize(func, CastOp::ZExt, tested, ty);
        let reason = say!(
            "Switch on the low {narrow} bits of {tested}, because its other bits never vary.",
            narrow,
            tested
        );
        switching(plan, low, &|case| case.zext(narrow), reason)
    })
}
