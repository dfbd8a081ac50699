//! What the panels ask, through the bytes that the worker would carry.

use std::path::Path;

use phiscope_link::{HandStep, Landing, Recipe, Script, StepName};
use phiscope_scene::{Part, Scene, Selectable, Selection, View};
use phiscope_session::questions::{
    AllRules, Ask, Change, ExhibitOf, NearMiss, Preview, SettingKind, Spot, WhatApplies, WholePass,
    WhyNot, WithChanges,
};
use phiscope_session::{Frame, Piece, Query, Request, Response, Session, Traced, decode, encode};

const DEFAULT: &str = "mem2reg,instsimplify,simplifycfg";
const DEBUG_FLAG: &str = include_str!("../../../../examples/debug-flag.ll");
const NO_SELECT: &str = include_str!("../../../../examples/near-misses/two-entry-phi-to-select.ll");

pub struct Page {
    session: Session,
    pub traced: Traced,
}

impl Page {
    pub fn open(text: &str, query: Query) -> Page {
        let mut session = Session::default();
        session.set_text(text.to_owned());
        let Response::Opened(opened) = session.answer(Request::Open(query)) else { panic!() };
        Page { session, traced: opened.outcome.unwrap() }
    }

    fn at(text: &str, Spot { pipeline, function, step }: Spot) -> Page {
        Page::open(
            text,
            Query { recipe: Recipe::new(pipeline).on(function), step, ..Query::default() },
        )
    }

    fn of(text: &str, function: &str, pipeline: &str) -> Page {
        Page::at(text, Spot { pipeline: pipeline.into(), function: function.into(), step: None })
    }

    fn scripted((by_hand, step): (Script, Option<StepName>)) -> Page {
        Page::open(
            DEBUG_FLAG,
            Query { recipe: Recipe { by_hand, ..Recipe::new(DEFAULT) }, step, ..Query::default() },
        )
    }

    pub fn ask<Q: Ask>(&mut self, step: usize, question: Q) -> Q::Answer {
        let request = decode(&encode::<Request>(&Request::Ask(step, question.into()))).unwrap();
        let Response::Answer(Some(answer)) = self.session.answer(request) else { panic!() };
        decode(&answer).unwrap()
    }

    fn nearest_miss(&mut self, step: usize, about: Option<Selection>) -> NearMiss {
        let about = Vec::from_iter(about.map(Selection::name));
        self.ask(step, WhyNot { about, rule: None }).nearest.remove(0)
    }

    fn offer(&mut self, step: usize, rule: &str) -> HandStep {
        let offers = self.ask(step, WhatApplies { about: None }).listed;
        offers.into_iter().find(|offer| offer.step.rule == rule).unwrap().step
    }

    fn frame(&mut self, step: usize) -> Frame {
        let Response::Frame(Some(frame)) =
            self.session.answer(Request::Frame(step, Default::default()))
        else {
            panic!()
        };
        frame
    }

    fn passes(&self) -> Vec<&str> {
        self.traced.outline.steps.iter().map(|step| &*step.pass).collect()
    }
}

fn words(pieces: &[Piece]) -> String {
    Piece::plain(pieces)
}

#[test]
fn a_selected_phi_names_its_culprit() {
    let mut page = Page::of(NO_SELECT, "safe-to-run-early", "simplifycfg");
    let scene = page.traced.frame.scene().clone();
    let phi = Selection::all(&scene, Selectable::Phis).into_iter().find(|it| it.row.is_some());
    assert_eq!(phi.unwrap().label(&scene).unwrap(), "%each");

    let miss = page.nearest_miss(0, phi);
    assert!(miss.is_illegal && miss.remedy.is_none());
    assert!(words(&miss.obstacles[0]).contains("divide by zero"));
    let division = Part::Row(scene.blocks[1].rows[0].id);
    assert!(miss.culprits.iter().any(|&name| Part::of(name) == Some(division)));
}

#[test]
fn a_remedy_makes_its_rule_apply() {
    for (text, function, pipeline) in
        [(NO_SELECT, "cheap", "simplifycfg"), (DEBUG_FLAG, "twice", "mem2reg,simplifycfg")]
    {
        let mut page = Page::of(text, function, pipeline);
        let miss = page.nearest_miss(page.passes().len(), None);
        let fixed = Page::of(text, function, &miss.remedy.unwrap().pipeline);
        assert!(fixed.traced.outline.steps.iter().any(|step| step.rule == miss.step.rule));
    }
}

#[test]
fn a_forced_step_shows_what_it_overruled() {
    let mut page = Page::of(NO_SELECT, "safe-to-run-early", "simplifycfg");
    let forced = page.nearest_miss(0, None).step;
    assert_eq!(page.ask(0, Preview(HandStep { forced: false, ..forced.clone() })), None);
    let frame = page.ask(0, Preview(forced)).unwrap();
    assert!(words(&frame.card().unwrap().overruled[0]).contains("divide by zero"));
}

#[test]
fn a_card_has_its_command_and_says_when_costs_are_not_the_targets() {
    let text = include_str!("../../../../examples/if-to-select.ll");
    for (triple, has_caveat) in [("x86_64-linux-gnu", false), ("arm64-apple-macosx", true)] {
        let mut page =
            Page::of(&format!("target triple = \"{triple}\"\n{text}"), "distance", DEFAULT);
        let first = page.frame(1);
        assert_eq!(
            first.card().unwrap().command.as_deref(),
            Ok("opt -S -passes='mem2reg' input.ll")
        );
        assert_eq!(page.frame(2).card().unwrap().caveat.is_some(), has_caveat);
    }
}

#[test]
fn changes_are_spelled_into_the_pipeline_and_do_nothing_the_second_time() {
    let change = |kind, id: &str, value| Change { kind, id: id.into(), value };
    let changes = WithChanges(vec![
        change(SettingKind::Pass, "instsimplify", 0),
        change(SettingKind::Rule, "merge-blocks", 0),
        change(SettingKind::Option, "keep-loops", 0),
        change(SettingKind::Threshold, "bonus-inst-threshold", 3),
    ]);
    let wanted = "mem2reg,simplifycfg<bonus-inst-threshold=3;no-keep-loops;without=merge-blocks>";
    for start in [DEFAULT, wanted] {
        assert_eq!(Page::of(DEBUG_FLAG, "twice", start).ask(0, changes.clone()).pipeline, wanted);
    }
}

#[test]
fn a_step_by_hand_is_what_its_preview_showed() {
    let mut page = Page::scripted(Default::default());
    let offer = page.offer(1, "fold-instruction");
    let preview = page.ask(1, Preview(offer.clone())).unwrap();
    assert_eq!(page.frame(2), Page::scripted(Default::default()).frame(2));

    let applied = Page::scripted(page.traced.outline.with(1, offer));
    assert_eq!(applied.passes(), ["mem2reg", "by hand"]);
    assert_eq!(applied.traced.landing, Landing::Exact(2));
    assert!(preview.card().unwrap().command.is_err());
    assert_eq!(applied.traced.frame, preview);
}

/// By hand, then a step of the passes, then by hand again.
fn mixed() -> Page {
    let mut page = Page::scripted(Default::default());
    let offer = page.offer(0, "forward-single-store");
    let (script, _) = page.traced.outline.with(0, offer);
    let mut page = Page::scripted((Script { resumed: true, ..script }, None));
    let offer = page.offer(2, "fold-constant-branch");
    Page::scripted(page.traced.outline.with(2, offer))
}

#[test]
fn steps_by_hand_and_by_the_passes_take_turns_and_can_be_taken_back() {
    let page = mixed();
    assert_eq!(page.passes(), ["by hand", "instsimplify", "by hand"]);
    for step in 0..=3 {
        let earlier = Page::scripted((page.traced.outline.script_until(step), None));
        assert_eq!(earlier.passes()[..step], page.passes()[..step]);
        assert!(!earlier.passes()[step..].contains(&"by hand"));
    }
}

#[test]
fn passes_that_wait_for_the_user_are_not_said_to_have_finished() {
    let question = WhyNot { about: Vec::new(), rule: Some("remove-unreachable-blocks".into()) };
    let miss = mixed().ask(3, question).nearest.remove(0);
    assert!(words(&miss.obstacles[0]).starts_with("Nothing stops this"));
    assert_eq!(miss.remedy, None);
}

#[test]
fn a_script_is_played_as_far_as_it_goes() {
    let spoilers: [fn(&mut HandStep); 4] = [
        |step| step.rule = "gone".into(),
        |step| step.place = "%done".into(),
        |step| step.occurrence = usize::MAX,
        |step| step.after.as_mut().unwrap().place = "%gone".into(),
    ];
    for spoil in spoilers {
        let mut script = mixed().traced.outline.script.clone();
        spoil(&mut script.steps[1]);
        let page = Page::scripted((script.clone(), None));
        assert_eq!(page.traced.outline.script.steps, script.steps[..1]);
        assert_eq!(page.passes()[..3], ["by hand", "instsimplify", "simplifycfg"]);
    }
}

#[test]
fn a_step_that_no_longer_applies_is_skipped_and_the_later_ones_are_made() {
    let whole = mixed().traced.outline.script.clone();
    let gone = |index: usize| HandStep { place: "%gone".into(), ..whole.steps[index].clone() };
    // The last step takes its place after the passes from the skipped one before it.
    let last = HandStep { after: None, ..whole.steps[1].clone() };
    let steps = vec![gone(0), whole.steps[0].clone(), gone(1), last];
    let page = Page::scripted((Script { steps, resumed: false }, None));
    assert_eq!(page.passes(), ["by hand", "instsimplify", "by hand"]);
    assert_eq!(page.traced.outline.script, whole);
    assert_eq!(page.traced.outline.skipped, [gone(0), gone(1)]);
}

#[test]
fn the_steps_by_hand_after_a_step_end_where_the_passes_take_over() {
    let outline = mixed().traced.outline;
    let counts = [0, 1, 2, 3, 9].map(|start| outline.steps_by_hand_after(start).len());
    assert_eq!(counts, [1, 0, 1, 0, 0]);
    assert_eq!(outline.steps_by_hand_after(2)[0].rule, "fold-constant-branch");
    assert_eq!(outline.script_until(0), Script::default());
}

#[test]
fn every_rule_has_an_entry_whose_links_open_its_step_and_its_near_misses() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let read = |path: String| std::fs::read_to_string(root.join(path)).unwrap();
    let mut page = Page::of(DEBUG_FLAG, "twice", "");
    let mut unexplained = Vec::new();
    for entry in page.ask(0, AllRules) {
        let (rule, example) = (entry.id, read(entry.example_path));
        let files = ExhibitOf {
            rule: rule.clone(),
            example,
            near_misses: entry.near_misses_path.map(read),
        };
        let exhibit = page.ask(0, files.clone()).unwrap_or_else(|| panic!("{rule} has no entry"));

        let Traced { outline, landing, .. } = Page::at(&files.example, exhibit.example).traced;
        assert_eq!(outline.steps[landing.step() - 1].rule, rule);

        for condition in &exhibit.conditions {
            assert!(!words(&condition.sentence).contains(['{', '`']), "{rule}");
        }
        let spots: Vec<_> = exhibit.conditions.into_iter().filter_map(|it| it.near_miss).collect();
        assert_eq!(spots.is_empty(), files.near_misses.is_none(), "{rule}");
        for spot in spots {
            let mut opened = Page::at(files.near_misses.as_ref().unwrap(), spot.clone());
            let misses =
                opened.ask(0, WhyNot { about: Vec::new(), rule: Some(rule.clone()) }).nearest;
            let is_refusal =
                |miss: &NearMiss| !words(&miss.obstacles[0]).starts_with("Nothing stops");
            if !misses.iter().any(is_refusal) {
                unexplained.push((rule.clone(), spot.function));
            }
        }
    }
    assert_eq!(unexplained, []);
}

#[test]
fn the_command_for_a_lone_function_completes_it_first() {
    let text =
        "define void @lone() {\n  %slot = alloca i32\n  call void @elsewhere()\n  ret void\n}";
    assert_eq!(
        Page::of(text, "lone", "mem2reg").frame(1).card().unwrap().command.as_deref(),
        Ok("phiscope opt input.ll | opt -S -passes='mem2reg'")
    );
}

#[test]
fn a_whole_pass_leads_from_the_state_before_it_to_the_state_after_it() {
    let mut page = Page::scripted(Default::default());
    let passes = page.traced.outline.passes.clone();
    assert!(passes.len() > 1 && passes.iter().any(|pass| pass.len() > 1));
    let text = |scene: &Scene| -> Vec<String> {
        let rows = scene.blocks.iter().flat_map(|block| block.rows.iter());
        rows.map(|row| row.full_text.clone()).collect()
    };
    for pass in passes {
        let whole = page.ask(pass.end, WholePass(View::default()));
        let scenes = [&whole.transition.before, &whole.transition.after];
        for (side, state) in [pass.start, pass.end].into_iter().enumerate() {
            let request = Request::Frame(state, View::default());
            let Response::Frame(Some(frame)) = page.session.answer(request) else { panic!() };
            assert_eq!(text(scenes[side]), text(frame.scene()));
            assert_eq!(whole.sizes[side].instructions, text(frame.scene()).len());
        }
        assert!(!whole.diff.is_empty());
        assert!(scenes[0].blocks.iter().all(|block| !block.is_touched), "nothing is tinted before");
    }
}
