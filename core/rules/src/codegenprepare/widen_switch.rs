//! The operand of a switch is extended to a whole register once, so that the comparison with each
//! case does not have to extend it.
//!
//! ```text
//!                                           %wide = zext i8 %c to i32
//! switch i8 %c, … [ i8 97, … ]     →        switch i32 %wide, … [ i32 97, … ]
//! ```

use phiscope_ir::{CastOp, Editor, EntityRef, Function, Inst, InstData, Op, Type, Value};

use crate::rule::found;
use crate::support::build::above;
use crate::{Explanation, Finder, Rewrite, Rule, Search};

pub static RULE: Rule = Rule {
    id: "widen-switch",
    title: "Widen a switch to a whole register",
    concept: "type promotion",
    llvm: "optimizeSwitchType",
    conditions: &[],
    finders: &[Finder::Inst(|search, switch| found(find(search, switch)))],
};

struct Widen {
    switch: Inst,
    bits: u32,
}

fn find(search: &mut Search, switch: Inst) -> Option<Widen> {
    let func = search.func;
    let tested = Some(&func[switch]).filter(|it| it.op == Op::Switch)?.operands[0];
    let narrow = func.type_of(tested).int_bits()?;
    let bits = [32, 64].into_iter().find(|&bits| narrow <= bits)?;
    (narrow < bits).then_some(Widen { switch, bits })
}

impl Rewrite for Widen {
    fn explain(&self, func: &Function) -> Explanation {
        Explanation::new(say!(
            "Extend {tested} to {wide} once, before the switch. It is narrower than a register, \
             so otherwise the comparison with each case would have to extend it.",
            tested = func[self.switch].operands[0],
            wide = Type::Int(self.bits)
        ))
        .lighting([self.switch])
    }

    fn apply(&self, edit: &mut Editor) {
        let (context, tested) = (edit.context.clone(), edit[self.switch].operands[0]);
        // A `signext` argument arrives widened in that way already.
        let signed = matches!(tested, Value::Arg(arg)
            if edit.signature.param_attrs.get(arg.index()).is_some_and(|&it| context.has_attribute(it, "signext")));
        let cast = Op::Cast(if signed { CastOp::SExt } else { CastOp::ZExt });
        let wide = above(edit, self.switch)
            .inst(InstData::new(cast, Type::Int(self.bits), [tested]), "wide");
        edit.set_operand(self.switch, 0, wide.into());
        for index in 1..edit[self.switch].operands.len() {
            if let Some(case) = context.as_int(edit[self.switch].operands[index]) {
                let case = if signed { case.sext(self.bits) } else { case.zext(self.bits) };
                edit.set_operand(self.switch, index, context.int(case));
            }
        }
    }
}
