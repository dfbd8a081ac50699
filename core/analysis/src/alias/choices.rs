//! Answers for a phi or a select by asking about each value that it can choose.

use phiscope_ir::{Inst, Op, Value};

use super::{Alias, AliasQuery, Overlap, Reason, Size, Span, object_of};

impl AliasQuery<'_> {
    /// `first` is a phi or a select. `None` if its choices have no answer in common.
    pub(super) fn by_choices(&mut self, first: Span, second: Span) -> Option<Alias> {
        let (func, choice) = (self.aliases.func, first.address.as_inst()?);
        let data = &func[choice];
        let twin = second.address.as_inst().filter(|&other| func[other].op == data.op);
        // Two that always choose alike need only be compared choice by choice.
        let overlap = match (data.op, twin) {
            (Op::Select, Some(twin))
                if self.is_same_value(data.operands[0], func[twin].operands[0]) =>
            {
                let arm = |index: usize| {
                    (first.at(data.operands[index]), second.at(func[twin].operands[index]))
                };
                self.common_overlap(&[arm(1), arm(2)])
            }
            (Op::Select, _) => {
                self.common_overlap(&[1, 2].map(|index| (first.at(data.operands[index]), second)))
            }
            (_, Some(twin))
                if func.block_of(twin) == func.block_of(choice) && !self.across_iterations =>
            {
                let pair =
                    |(value, pred)| Some((first.at(value), second.at(func[twin].incoming(pred)?)));
                self.common_overlap(&data.entries().map(pair).collect::<Option<Vec<_>>>()?)
            }
            _ => self.by_inputs(choice, first, second),
        };
        Some(Alias { overlap: overlap?, reason: Reason::EveryChoice(first.address) })
    }

    fn by_inputs(&mut self, phi: Inst, mut first: Span, second: Span) -> Option<Overlap> {
        let func = self.aliases.func;
        let mut inputs: Vec<Value> =
            func[phi].operands.iter().copied().filter(|&input| input != phi).collect();
        inputs.sort_unstable();
        inputs.dedup();
        // A pointer that steps through an array stays in the object in which it started.
        let count = inputs.len();
        inputs.retain(|&input| object_of(func, input) != phi);
        let steps = inputs.len() < count;
        if steps {
            first.size = Size::Anywhere;
        }
        // As in LLVM, a tree of phis is not explored.
        let is_phi = |&input: &Value| func.definition(input).is_some_and(|data| data.op == Op::Phi);
        if inputs.len() > 1 && inputs.iter().any(is_phi) {
            return None;
        }
        let pairs: Vec<(Span, Span)> =
            inputs.into_iter().map(|input| (first.at(input), second)).collect();
        let before = std::mem::replace(&mut self.across_iterations, true);
        let overlap = self.common_overlap(&pairs);
        self.across_iterations = before;
        overlap.filter(|&overlap| !steps || overlap == Overlap::No)
    }

    fn common_overlap(&mut self, pairs: &[(Span, Span)]) -> Option<Overlap> {
        let mut common = None;
        for &(first, second) in pairs {
            common = Some(match (common, self.compare(first, second).overlap) {
                (_, Overlap::May) => return None,
                (None, overlap) => overlap,
                (Some(so_far), overlap) if so_far == overlap => overlap,
                (Some(Overlap::No), _) | (_, Overlap::No) => return None,
                _ => Overlap::Partial(None),
            });
        }
        common
    }
}
