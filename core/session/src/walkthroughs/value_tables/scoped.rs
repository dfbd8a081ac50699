//! early-cse: the scoped table, down the dominator tree.

use phiscope_analysis::Analyses;
use phiscope_explain::{Explanation, Sentence, say};
use phiscope_ir::{Block, DominatorTree, Function, Inst, Op};
use phiscope_rules::Site;
use phiscope_rules::early_cse::{self, Change, Entry, Event, Journal, Kind, Lookup};
use phiscope_trace::{Heading, Step, Trace};

use super::scoped_drawing::{Scopes, draw, key};
use crate::walkthroughs::replay::{repeat, rewind};
use crate::walkthroughs::{Frames, Prediction, Walkthrough};

pub const WALKTHROUGH: Walkthrough = Walkthrough {
    id: "early-cse",
    variants: &[],
    switches: &[],
    is_offered: |trace| trace.last_step().is_some_and(|step| step.pass == early_cse::PASS.name),
    run,
};

const ENTER: Heading = Heading {
    id: "open-scope",
    title: "Open a scope",
    concept: "scoped hash table",
    llvm: "EarlyCSE::run",
};
const LEAVE: Heading = Heading { id: "close-scope", title: "Close a scope", ..ENTER };
const ADD: Heading =
    Heading { id: "add-entry", title: "Add an entry", llvm: "EarlyCSE::processNode", ..ENTER };
const WRITE: Heading = Heading { id: "new-generation", title: "Start a new generation", ..ADD };

/// The most scopes that a question offers.
const MAX_OPTIONS: usize = 4;

/// What a student can be asked before a move.
#[derive(Clone, Copy)]
enum Question {
    Fate(Inst, Fate),
    /// The walk goes on to this block.
    Next(Block),
}

/// In the order of the options.
#[derive(Clone, Copy)]
enum Fate {
    Replaced,
    New,
    OutOfScope,
    OutOfDate,
}

fn run(trace: &mut Trace, _id: &str, _variant: &str) -> Option<Frames> {
    let steps = rewind(trace)?;
    let (func, tree) = (trace.function(), trace.analysis::<DominatorTree>());
    let journal = Journal::of(func, &trace.steps()[steps.start])?;
    let mut steps = trace.steps()[steps].iter();
    let (mut moves, analyses) = (Trace::new(func.clone()), Analyses::default());

    // For each frame, how many events have happened, and the question about the move after it.
    let (mut ends, mut questions) = (vec![0], Vec::new());
    let (mut scopes, events) = (Scopes::default(), journal.events());
    for batch in events.chunk_by(is_one_move) {
        let end = ends[ends.len() - 1] + batch.len();
        let question = if let [Event::Step] = batch {
            let step = steps.next()?;
            repeat(&mut moves, step, &analyses)?;
            reuse_in(step)
        } else {
            let (heading, reason) = tell(moves.function(), &scopes, batch)?;
            moves.narrate(WALKTHROUGH.id, heading, |_| Explanation::new(reason));
            question_about(moves.function(), &scopes, batch, events.get(end))
        };
        batch.iter().for_each(|event| scopes.follow(event));
        ends.push(end);
        questions.push(question);
    }

    let introduction = say!(
        "The walk goes down the dominator tree, with a table of what has been computed so far. An \
         instruction that is in the table is replaced. A block's entries stay only while the walk \
         is in the blocks that it dominates."
    );
    let opening = ("Common subexpressions, down the dominator tree", introduction);
    let scopes_at = move |frame: usize| Scopes::after(&journal.events()[..ends[frame]]);
    let (scopes_to_ask, tree_to_ask) = (scopes_at.clone(), tree.clone());
    let findings = move |func: &Function, frame| draw(func, &tree, &scopes_at(frame));
    Some(Frames::of_edits(early_cse::PASS.name.into(), opening, moves, findings).predicting(
        move |func, frame| match (*questions.get(frame)?)? {
            Question::Fate(inst, fate) => Some(ask_fate(func, inst, fate)),
            Question::Next(block) => ask_scope(&scopes_to_ask(frame), &tree_to_ask, block),
        },
    ))
}

fn is_one_move(event: &Event, next: &Event) -> bool {
    match (*event, *next) {
        (Event::Leave(_), Event::Leave(_)) => true,
        (Event::Enter(_), Event::NewGeneration(Change::Join(_))) => true,
        (Event::NewGeneration(Change::Write(write)), Event::Add(entry, _)) => entry.inst == write,
        _ => false,
    }
}

/// `scopes` are as they were before `batch`.
fn tell(func: &Function, scopes: &Scopes, batch: &[Event]) -> Option<(Heading, Sentence)> {
    let generation = scopes.generation + 1;
    Some(match *batch {
        [Event::Enter(block), ref join @ ..] => {
            let above = match scopes.open.last() {
                Some(scope) => say!(
                    "The entries that are in the table stay, because {parent} dominates {block}.",
                    parent = scope.block,
                    block
                ),
                None => say!("The table is empty."),
            };
            let join = (!join.is_empty()).then(|| {
                say!(
                    " Paths join here, and any of them may have written to memory, so generation \
                     {generation} starts.",
                    generation
                )
            });
            (ENTER, say!("Open a scope for {block}. {above}{join}", block, above, join))
        }
        [Event::Leave(_), ..] => {
            let closed = &scopes.open[scopes.open.len() - batch.len()..];
            let blocks = Vec::from_iter(closed.iter().rev().map(|scope| scope.block));
            let count = scopes.entries.len() - closed[0].first_entry;
            let template = "Close the {blocks|scope|scopes} of {blocks}, because the walk has \
                            visited every block that {blocks|it dominates|they dominate}.\
                            {count|| Remove | Remove }{removed}{count|| entry.| entries.}";
            (LEAVE, say!(template, blocks = &blocks, count, removed = (count > 0).then_some(count)))
        }
        [Event::NewGeneration(Change::Write(write)), ref added @ ..] => {
            let added = match (added, func[write].op) {
                ([], _) => None,
                (_, Op::Store(_)) => Some(say!(
                    " Add that memory at {address} now holds {value}.",
                    address = func[write].operands[1],
                    value = func[write].operands[0]
                )),
                _ => Some(say!(" Add {write} to the table.", write)),
            };
            let template = "Start generation {generation}, because {write} may change memory. \
                            Older entries about memory are now out of date.{added}";
            (WRITE, say!(template, generation, write, added))
        }
        [Event::Add(entry, missed)] => (ADD, tell_entry(func, entry, missed)),
        _ => return None,
    })
}

fn tell_entry(func: &Function, entry: Entry, missed: Option<Lookup>) -> Sentence {
    let (inst, key) = (entry.inst, key(func, entry));
    let because = match (entry.kind, missed) {
        (Kind::Condition { holds, by }, _) => {
            let template = match func[by].op {
                Op::Branch => {
                    "Add that {key} is {holds}, because the branch in {pred} leads here only then."
                }
                _ => "Add that {key} is {holds}, because {by} promises it.",
            };
            return say!(template, key, holds, by, pred = func.block_of(by));
        }
        (Kind::Invariant, _) => {
            return say!("Add that {key} never changes, because {inst} promises it.", key, inst);
        }
        (Kind::Expression, None) => say!("no entry computes the same"),
        (_, None) => say!("there is no entry for {key}", key),
        (_, Some(missed)) if !missed.is_in_scope => {
            let earlier = missed.entry.inst;
            let home = func.has_inst(earlier).then(|| func.block_of(earlier));
            say!("the entry for {key} left the table with the scope of {home}", key, home)
        }
        (_, Some(missed)) if !missed.is_usable() => say!(
            "the entry for {key} is from generation {old}, and memory may have changed since",
            key,
            old = missed.entry.generation
        ),
        (_, Some(_)) => say!("the entry for {key} cannot be used in its place", key),
    };
    say!("Add {inst} to the table, because {because}.", inst, because)
}

fn reuse_in(step: &Step) -> Option<Question> {
    let Site::Inst(inst) = step.matched()?.site else { return None };
    step.id().starts_with("reuse-").then_some(Question::Fate(inst, Fate::Replaced))
}

fn question_about(
    func: &Function,
    scopes: &Scopes,
    batch: &[Event],
    next: Option<&Event>,
) -> Option<Question> {
    match (batch, next) {
        ([Event::Leave(_), ..], Some(&Event::Enter(block))) => Some(Question::Next(block)),
        (&[Event::Add(Entry { inst, kind: Kind::Expression | Kind::Memory, .. }, missed)], _) => {
            let mut newest = scopes.entries.iter().rev().take(super::MAX_ROWS);
            let is_alike = |other: Inst| {
                let is_shared = |used| func[inst].operands.contains(used);
                func[other].op == func[inst].op && func[other].operands.iter().any(is_shared)
            };
            let fate = match missed {
                Some(missed) if !missed.is_in_scope => Fate::OutOfScope,
                Some(missed) if !missed.is_usable() => Fate::OutOfDate,
                // It is worth asking only if the table has something like it.
                None if newest.any(|entry| is_alike(entry.inst)) => Fate::New,
                _ => return None,
            };
            Some(Question::Fate(inst, fate))
        }
        _ => None,
    }
}

fn ask_fate(func: &Function, inst: Inst, fate: Fate) -> Prediction {
    Prediction {
        prompt: say!(
            "The walk comes to {inst} in {block}. What happens?",
            inst,
            block = func.block_of(inst)
        ),
        options: vec![
            say!("It is replaced, because the table has its value"),
            say!("It is added, because the table has never had an entry for it"),
            say!("It is added, because its entry has left the table"),
            say!("It is added, because its entry is in the table but out of date"),
        ],
        right: fate as usize,
    }
}

fn ask_scope(scopes: &Scopes, tree: &DominatorTree, next: Block) -> Option<Prediction> {
    let parent = tree.parent(next)?;
    let depth = tree.depth(parent) as usize;
    let first = scopes.open.len().saturating_sub(MAX_OPTIONS).min(depth);
    let offered = scopes.open[first..].iter().take(MAX_OPTIONS);
    Some(Prediction {
        prompt: say!(
            "The walk visits {next} next. Which is the innermost scope that stays open?",
            next
        ),
        options: offered.map(|scope| say!("{block}", block = scope.block)).collect(),
        right: depth - first,
    })
}
