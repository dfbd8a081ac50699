//! The walkthrough, the overlays and phi sources, through the bytes that the worker would carry.

use std::rc::Rc;

use phiscope_link::Recipe;
use phiscope_scene::{Name, Scene, Selection, Show};
use phiscope_session::questions::{Ask, Explore, Findings, Topic, WalkthroughAt, WhyHere};
use phiscope_session::{Frame, Outline, Piece, Query, Request, Response, Session, decode, encode};
use phiscope_test_files::{File, files};

const LOOP: &str = include_str!("../../../../examples/loop.ll");
const PRUNING: &str = include_str!("../../../../examples/ssa/pruning.ll");
const UNREACHABLE: &str = include_str!("../../../../examples/ssa/unreachable-store.ll");
const IRREDUCIBLE: &str = include_str!("../../../../examples/ssa/irreducible.ll");
const LOST_COPY: &str = include_str!("../../../../examples/ssa/lost-copy.ll");

struct Page {
    session: Session,
    outline: Rc<Outline>,
}

impl Page {
    fn open(text: &str, pipeline: &str, phi_sources: bool) -> Page {
        let mut session = Session::default();
        session.set_text(text.to_owned());
        let mut query = Query { recipe: Recipe::new(pipeline), ..Query::default() };
        query.settings.phi_sources = phi_sources;
        let Response::Opened(opened) = session.answer(Request::Open(query)) else { panic!() };
        Page { session, outline: opened.outcome.unwrap().outline }
    }

    fn ask<Q: Ask>(&mut self, step: usize, question: Q) -> Q::Answer {
        let request = decode(&encode::<Request>(&Request::Ask(step, question.into()))).unwrap();
        let Response::Answer(Some(answer)) = self.session.answer(request) else { panic!() };
        decode(&answer).unwrap()
    }

    fn frame(&mut self, step: usize) -> Frame {
        let Response::Frame(frame) = self.session.answer(Request::Frame(step, Default::default()))
        else {
            panic!()
        };
        frame.unwrap()
    }

    fn explore(&mut self, topic: &str, block: &str) -> Vec<String> {
        let block = self.frame(0).scene().blocks.iter().find(|it| it.name == block).map(|it| it.id);
        facts(&self.ask(0, Explore { topic: topic.into(), block, why: None }).findings)
    }

    fn why_here(&mut self) -> Vec<String> {
        let phi = self.frame(0).scene().placed_rows().find(|it| it.0.is_phi).unwrap().0.id;
        facts(&self.ask(0, WhyHere { phi }))
    }
}

fn facts(findings: &Findings) -> Vec<String> {
    findings.facts.iter().map(|fact| Piece::plain(&fact.text)).collect()
}

fn frame(variant: &str, frame: usize) -> WalkthroughAt {
    let place =
        phiscope_link::WalkthroughPlace { id: "mem2reg".into(), variant: variant.into(), frame };
    WalkthroughAt { place, why: None }
}

fn rows(scene: &Scene) -> Vec<String> {
    scene.placed_rows().map(|(row, _)| row.full_text.clone()).collect()
}

#[test]
fn a_walkthrough_leads_from_before_its_step_to_after_it() {
    for text in [LOOP, PRUNING, UNREACHABLE, IRREDUCIBLE] {
        let mut page = Page::open(text, "mem2reg", false);
        for step in 1..=page.outline.steps.len() {
            let Frame::Step(card, transition) = page.frame(step) else { panic!() };
            assert_eq!(card.walkthrough, Some(frame("pruned", 0).place));
            for (state, scene) in [(0, &transition.before), (usize::MAX, &transition.after)] {
                let now = page.ask(step, frame("pruned", state)).unwrap();
                assert_eq!(rows(now.show.unwrap().resting_scene()), rows(scene));
            }
        }
    }
}

#[test]
fn other_steps_have_no_walkthrough() {
    let mut page = Page::open(LOST_COPY, "out-of-ssa", false);
    assert_eq!(page.frame(1).card().unwrap().walkthrough, None);
    for step in [0, 1] {
        assert_eq!(page.ask(step, frame("pruned", 0)), None);
    }
}

#[test]
fn the_function_has_the_same_phi_counts_at_each_step_and_they_add_up() {
    let mut page = Page::open(PRUNING, "mem2reg", false);
    let mut sums = [0; 3];
    for step in 1..=3 {
        let now = page.ask(step, frame("minimal", 1)).unwrap();
        assert!(matches!(now.show, Some(Show::Rest(_))), "finding the stores moves nothing");
        let counts = |column: usize| -> Vec<usize> {
            let rows = now.findings.tables[0].rows.iter();
            rows.map(|row| Piece::plain(&row.cells[column]).parse().unwrap()).collect()
        };
        assert_eq!(counts(1), [3, 2, 1]);
        sums.iter_mut().zip(counts(0)).for_each(|(sum, own)| *sum += own);
    }
    assert_eq!(sums, [3, 2, 1]);
}

#[test]
fn a_block_has_its_dominators_frontier_and_live_values() {
    let mut page = Page::open(LOST_COPY, "", false);
    let ends = |facts: Vec<String>| -> Vec<String> {
        facts.iter().filter_map(|it| Some(it.split_once(": ")?.1.to_owned())).collect()
    };
    assert_eq!(ends(page.explore("dominators", "loop")), ["%entry", "%done", "%loop"]);
    assert_eq!(ends(page.explore("post-dominators", "loop")), ["%done", "%entry"]);
    let live = page.explore("liveness", "loop");
    let sets = live[..2].iter().map(|line| line.lines().next().unwrap());
    assert_eq!(Vec::from_iter(sets), ["{%n}", "{%n, %i, %next}"]);
    assert_eq!(page.explore("critical-edges", "")[0], "%loop → %loop");
    assert_eq!(page.explore("loops", "done"), ["%done is in no loop."]);
}

#[test]
fn awkward_graphs_are_said_to_be_so() {
    let last =
        |text, topic, block| Page::open(text, "", false).explore(topic, block).pop().unwrap();
    assert!(last(UNREACHABLE, "dominators", "never").ends_with("reaches them: %never"));
    assert!(last(IRREDUCIBLE, "loops", "").starts_with("It has more than one entry"));
    let endless = "define void @f() {\na:\n br label %b\nb:\n br label %b\n}";
    assert!(last(endless, "post-dominators", "b").ends_with("cannot reach an exit: %a, %b"));
}

#[test]
fn a_phi_is_explained_by_two_paths_or_is_not_needed() {
    assert_eq!(
        Page::open(LOST_COPY, "", false).why_here()[1..],
        ["Brings 0 along %entry → %loop", "Brings %next along %loop → %loop"]
    );
    let needless = LOST_COPY.replace("[ %next, %loop ]", "[ %i, %loop ]");
    assert!(
        Page::open(&needless, "", false).why_here()[0].contains("%loop gives it the same value, 0")
    );
}

#[test]
fn each_edge_has_one_copy_which_follows_a_merge() {
    let text = "define i32 @f(i32 %x) {
        a: br label %b
        b: switch i32 %x, label %c [ i32 1, label %d  i32 5, label %d ]
        c: br label %d
        d: %p = phi i32 [ 7, %b ], [ 7, %b ], [ %x, %c ]
           ret i32 %p }";
    let Frame::Step(_, step) = Page::open(text, "merge-blocks", true).frame(1) else { panic!() };
    let copies = |scene: &Scene| -> Vec<_> {
        let rows = scene.placed_rows().filter(|it| it.0.full_text.starts_with("phisrc"));
        rows.map(|(row, _)| (row.id, row.tokens[0].entry)).collect()
    };
    assert_eq!(rows(&step.after)[1], "phisrc %p <- 7");
    let (before, after) = (copies(&step.before), copies(&step.after));
    let numbers: Vec<_> =
        step.after.edges.iter().map(|it| it.entry).filter(Option::is_some).collect();
    assert_eq!(Vec::from_iter(after.iter().map(|it| it.1)), numbers);
    assert!(step.replacements.contains(&(before[0].0, Some(Name::Inst(after[0].0)))));
}

#[test]
fn every_mark_is_on_something_that_is_drawn() {
    for File { text, .. } in
        ["examples/awkward/*.ll", "examples/ssa/*.ll"].into_iter().flat_map(files)
    {
        let mut page = Page::open(&text, "mem2reg,simplifycfg,out-of-ssa", true);
        for step in 0..=page.outline.steps.len() {
            let scene = page.frame(step).scene().clone();
            for Selection { block, row: phi } in Selection::all(&scene, Default::default()) {
                let all = match phi {
                    Some(phi) => vec![page.ask(step, WhyHere { phi })],
                    None => Topic::all()
                        .map(|topic| {
                            page.ask(
                                step,
                                Explore { topic: topic.id.into(), block: Some(block), why: None },
                            )
                            .findings
                        })
                        .collect(),
                };
                for found in all {
                    assert!(!found.facts.is_empty());
                    assert!(
                        found.marks.iter().all(|mark| mark.part.rect(&scene).is_some()),
                        "{found:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn mark_and_sweep_leads_from_before_its_pass_to_after_it() {
    let text = include_str!("../../../../examples/rules/adce/remove-dead-branch.ll");
    let mut page = Page::open(text, "adce", false);
    let steps = page.outline.steps.len();
    let Frame::Step(_, first) = page.frame(1) else { panic!() };
    let Frame::Step(card, last) = page.frame(steps) else { panic!() };
    let start = card.walkthrough.clone().unwrap();
    let mut frame = |step, frame| {
        let place = phiscope_link::WalkthroughPlace { frame, ..start.clone() };
        page.ask(step, WalkthroughAt { place, why: None }).unwrap()
    };
    assert_eq!(frame(1, 0).last, frame(steps, 0).last);
    assert_eq!(rows(frame(steps, 0).show.unwrap().resting_scene()), rows(&first.before));
    assert_eq!(rows(frame(1, usize::MAX).show.unwrap().resting_scene()), rows(&last.after));

    let story = (0..=frame(1, 0).last).map(|number| {
        let now = frame(1, number);
        let labels = Vec::from_iter(now.findings.marks.iter().map(|mark| &*mark.label));
        let (reason, legend) = (Piece::plain(&now.reason), facts(&now.findings).join(" | "));
        format!("{}: {reason}\n  {labels:?}\n  {legend}\n", now.title)
    });
    insta::assert_snapshot!("mark-and-sweep", story.collect::<String>());
}
