//! The search backwards from one load: which writes may reach it, which cannot, and why.

use phiscope_analysis::alias::Overlap;
use phiscope_analysis::dependence::Encounter;
use phiscope_explain::{Explanation, say};
use phiscope_ir::{Block, Function, Inst, Op};
use phiscope_rules::gvn::{because, mention_access};
use phiscope_scene::{Part, Tone};
use rustc_hash::FxHashSet;

use crate::findings::Annotator;
use crate::walkthroughs::Prediction;

/// A search that meets more instructions than this is one move, and explains only this many.
const MAX_MOVES: usize = 12;

pub(super) struct BackwardSearch {
    pub load: Inst,
    met: Vec<Encounter>,
    known: Vec<Block>,
    unknown: Vec<Block>,
}

/// The tone and the label of an instruction that was met, and what it does to the load's bytes.
fn verdict(func: &Function, met: Encounter) -> (Tone, &'static str, &'static str) {
    let reads = matches!(func[met.inst].op, Op::Load(_));
    match met.overlap {
        Overlap::No => (Tone::Good, "no alias", "cannot change"),
        Overlap::May => (Tone::Bad, "may alias", "may change"),
        Overlap::Partial(_) => {
            (Tone::Phi, "partial alias", if reads { "reads some of" } else { "writes some of" })
        }
        Overlap::Must => (Tone::Info, "must alias", if reads { "also reads" } else { "writes" }),
    }
}

impl BackwardSearch {
    pub fn new(
        load: Inst,
        mut met: Vec<Encounter>,
        known: Vec<Block>,
        unknown: Vec<Block>,
    ) -> BackwardSearch {
        // Around a loop, the search comes back to the top of the load's own block.
        let mut seen = FxHashSet::default();
        met.retain(|met| seen.insert((met.inst, met.overlap == Overlap::No)));
        BackwardSearch { load, met, known, unknown }
    }

    pub fn len(&self) -> usize {
        self.met.len()
    }

    /// For each move: how many instructions have been met by then, its sentence, and its question.
    pub fn moves(&self, func: &Function) -> Vec<(usize, Explanation, Option<Prediction>)> {
        let load = self.load;
        if self.met.len() > MAX_MOVES {
            let reason = say!(
                "Search backwards from {load}. It passes {passed} {passed|write|writes} that cannot \
                 change what it reads, and stops at {stops} {stops|instruction|instructions}.",
                load,
                passed = self.met.iter().filter(|met| met.overlap == Overlap::No).count(),
                stops = self.met.iter().filter(|met| met.overlap != Overlap::No).count()
            );
            return vec![(self.met.len(), Explanation::new(reason), None)];
        }
        let tell = |(index, &met): (usize, &Encounter)| {
            let template = match met.overlap {
                _ if met.inst == load => {
                    "End this path at {load} itself. Around the loop, it has read the same address in the iteration before."
                }
                Overlap::No => {
                    "Go past {access}. It {does} the bytes that {load} reads, because {reason}."
                }
                _ => {
                    "End this path at {access}. It {does} the bytes that {load} reads, because {reason}."
                }
            };
            let access = mention_access(func, met.inst);
            let reason = say!(
                template,
                access,
                does = verdict(func, met).2,
                load,
                reason = because(func, met)
            );
            (index + 1, Explanation::new(reason), self.question(func, met))
        };
        self.met.iter().enumerate().map(tell).collect()
    }

    fn question(&self, func: &Function, met: Encounter) -> Option<Prediction> {
        (!matches!(func[met.inst].op, Op::Load(_))).then(|| Prediction {
            prompt: say!(
                "The search backwards from {load} reaches {access} in {block}. What does alias analysis say?",
                load = self.load,
                access = mention_access(func, met.inst),
                block = func.block_of(met.inst)
            ),
            options: vec![
                say!("It cannot change what {load} reads", load = self.load),
                say!("It may or may not write those bytes"),
                say!("It surely writes all or some of those bytes"),
            ],
            right: match met.overlap {
                Overlap::No => 0,
                Overlap::May => 1,
                Overlap::Partial(_) | Overlap::Must => 2,
            },
        })
    }

    /// Marks the load, and the first `shown` instructions that its search met.
    pub fn draw(&self, annotator: &mut Annotator, shown: usize) {
        let (func, row) = (annotator.func, |inst: Inst| Part::Row(inst.as_u32()));
        if func.has_inst(self.load) {
            annotator.mark(row(self.load), Tone::Attention, "load");
            annotator.explain(
                Tone::Attention,
                "load",
                say!("The search starts at {load}", load = self.load),
            );
        }
        for (index, &met) in
            self.met[..shown].iter().enumerate().filter(|(_, met)| met.inst != self.load)
        {
            let (tone, label, does) = verdict(func, met);
            if func.has_inst(met.inst) {
                annotator.mark(row(met.inst), tone, label);
            }
            if index + MAX_MOVES >= shown {
                let access = mention_access(func, met.inst);
                annotator.explain(
                    tone,
                    label,
                    say!(
                        "{access} {does} these bytes: {reason}",
                        access,
                        does,
                        reason = because(func, met)
                    ),
                );
            }
        }
        if shown == self.met.len() && self.known.len() + self.unknown.len() > 1 {
            annotator.group(
                Tone::Info,
                "known",
                "The value is known at the end of: {blocks}",
                &self.known,
            );
            annotator.group(
                Tone::Bad,
                "not known",
                "The value is not known at the end of: {blocks}",
                &self.unknown,
            );
        }
    }
}
