//! Global value numbering: each instruction gets its number, and each load searches backwards.
//!
//! The pass itself runs again on a copy, and tells what it works out between its steps.

mod searches;
mod table;

use std::rc::Rc;

use phiscope_analysis::Analyses;
use phiscope_explain::{Explanation, say};
use phiscope_ir::{Function, Inst};
use phiscope_rules::gvn::{self, Note};
use phiscope_rules::{Finding, Options, Search, Site, rules};
use phiscope_trace::{Heading, Step, Trace};

use self::searches::BackwardSearch;
use self::table::NumberTable;
use super::{Frames, Prediction, Walkthrough};
use crate::findings::{Annotator, Findings};

pub const WALKTHROUGH: Walkthrough = Walkthrough {
    id: "gvn",
    variants: &[],
    switches: &[],
    is_offered: |trace| trace.last_step().is_some_and(|step| step.pass == gvn::PASS.name),
    run,
};

const NUMBER: Heading = Heading {
    id: "number-value",
    title: "Number a value",
    concept: "value numbering",
    llvm: "lookupOrAdd",
};
const AGAIN: Heading = Heading {
    id: "number-again",
    title: "Start another round",
    concept: "value numbering",
    llvm: "iterateOnFunction",
};
const SEARCH: Heading = Heading {
    id: "search-backwards",
    title: "Search backwards from a load",
    concept: "alias analysis",
    llvm: "getPointerDependencyFrom",
};
const END: Heading = Heading {
    id: "end-numbering",
    title: "End the numbering",
    concept: "partial-redundancy elimination",
    llvm: "performPRE",
};

/// What a frame shows besides its sentence.
struct Move {
    /// How many rounds have begun.
    rounds: usize,
    /// The instruction that gets its number.
    numbered: Option<Inst>,
    /// A load's search, and how many of the instructions that it met are shown.
    search: Option<(Rc<BackwardSearch>, usize)>,
    /// What a student is asked just before this move.
    question: Option<Prediction>,
}

struct Story {
    edits: Trace,
    moves: Vec<Move>,
    /// One for each round.
    tables: Vec<NumberTable>,
    analyses: Analyses,
}

fn run(trace: &mut Trace, _id: &str, _variant: &str) -> Option<Frames> {
    let step = trace.position() - 1;
    let steps = trace.passes().into_iter().find(|steps| steps.contains(&step))?;
    trace.seek(steps.start);
    // The pipeline may have switched rules off. Leaving out all that took no step has the same effect.
    let mut options = Options::default();
    for (_, rule) in rules() {
        options.allow(rule, trace.steps()[steps.clone()].iter().any(|step| step.id() == rule.id));
    }
    let (moves, tables, analyses) = Default::default();
    let mut story = Story { edits: Trace::new(trace.function().clone()), moves, tables, analyses };
    gvn::watch(trace.function().clone(), &options, &mut |notes, step| story.hear(notes, step));

    let introduction = say!(
        "The algorithm visits the blocks in reverse postorder, and gives each value a number. The \
         same operation on the same numbers gets the same number, and then one value serves for \
         both. For a load, it searches backwards for a store or a load that has the value already."
    );
    let Story { edits, moves, tables, .. } = story;
    let (moves, opening) = (Rc::new(moves), ("Global value numbering", introduction));
    let asked = moves.clone();
    let frames = Frames::of_edits(gvn::PASS.name.into(), opening, edits, move |func, frame| {
        frame
            .checked_sub(1)
            .map_or(Findings::default(), |index| draw(func, &tables, &moves[index], index))
    });
    Some(frames.predicting(move |_, frame| {
        let Prediction { prompt, options, right } = asked.get(frame)?.question.as_ref()?;
        Some(Prediction { prompt: prompt.clone(), options: options.clone(), right: *right })
    }))
}

impl Story {
    /// `notes` lead up to `step`. After the first round, only those that cause a step get a frame.
    fn hear(&mut self, notes: Vec<Note>, step: Option<&Step>) {
        let (count, mut search) = (notes.len(), None);
        for (index, note) in notes.into_iter().enumerate() {
            let is_first_round = self.tables.len() == 1;
            let is_about_step = |inst| {
                let site = step.and_then(Step::matched).map(|matched| matched.site);
                index + 1 == count && site == Some(Site::Inst(inst))
            };
            match note {
                Note::Round => self.start_round(),
                Note::Numbered(numbered) => {
                    let (func, time) = (self.edits.function(), self.moves.len());
                    let Some(table) = self.tables.last_mut() else { continue };
                    let question =
                        is_first_round.then(|| table.question(func, &numbered)).flatten();
                    let reason = table.enter(func, &numbered, time);
                    if is_first_round || is_about_step(numbered.inst) {
                        let shown =
                            search.take().filter(|(search, _): &(Rc<BackwardSearch>, _)| {
                                search.load == numbered.inst
                            });
                        self.tell(NUMBER, Explanation::new(reason), shown, question);
                        self.moves[time].numbered = Some(numbered.inst);
                    }
                }
                Note::Searched { load, met, known, unknown }
                    if is_first_round || is_about_step(load) =>
                {
                    let found = Rc::new(BackwardSearch::new(load, met, known, unknown));
                    for (shown, explanation, question) in found.moves(self.edits.function()) {
                        self.tell(SEARCH, explanation, Some((found.clone(), shown)), question);
                    }
                    search = Some((found.clone(), found.len())).filter(|&(_, count)| count > 0);
                }
                Note::Searched { .. } => {}
                Note::Numbers => {
                    let reason = say!(
                        "End the numbering, because the last round changed nothing. What remains \
                         is to look for values that only some paths have computed."
                    );
                    self.tell(END, Explanation::new(reason), None, None);
                }
            }
        }
        if let Some(step) = step {
            let site = step.matched().map(|matched| matched.site);
            let search = search.filter(|(search, _)| site == Some(Site::Inst(search.load)));
            self.repeat(step, search);
        }
    }

    fn start_round(&mut self) {
        self.tables.push(NumberTable::default());
        if self.tables.len() > 1 {
            let reason = say!(
                "Start round {round} with an empty table, because the last round changed the \
                 function, and more values may be equal now. This time only the moves that change \
                 something are shown.",
                round = self.tables.len()
            );
            self.tell(AGAIN, Explanation::new(reason), None, None);
        }
    }

    fn tell(
        &mut self,
        heading: Heading,
        explanation: Explanation,
        search: Option<(Rc<BackwardSearch>, usize)>,
        question: Option<Prediction>,
    ) {
        self.edits.narrate(WALKTHROUGH.id, heading, |_| explanation);
        self.moves.push(Move { rounds: self.tables.len(), numbered: None, search, question });
    }

    /// Makes `step` on the walkthrough's own copy of the function.
    fn repeat(&mut self, step: &Step, search: Option<(Rc<BackwardSearch>, usize)>) -> Option<()> {
        let (matched, options) = (step.matched()?, Options::default());
        let again = Search::new(self.edits.function(), &options, &matched.state, &self.analyses);
        let Finding::Match { rewrite, .. } = matched.rule.find(again.quietly(), matched.site)
        else {
            return None;
        };
        let explanation = rewrite.explain(self.edits.function());
        self.edits.narrate(WALKTHROUGH.id, step.heading(), |edit| {
            rewrite.apply(edit);
            explanation
        });
        self.moves.push(Move { rounds: self.tables.len(), numbered: None, search, question: None });
        Some(())
    }
}

fn draw(func: &Function, tables: &[NumberTable], now: &Move, time: usize) -> Findings {
    let mut annotator = Annotator::new(func);
    if let Some(table) = tables[..now.rounds].last() {
        // During a search the colours say what may write, so the numbers leave the graph.
        table.draw(&mut annotator, time, now.numbered, now.search.is_none());
    }
    if let Some((search, shown)) = &now.search {
        search.draw(&mut annotator, *shown);
    }
    annotator.found
}
