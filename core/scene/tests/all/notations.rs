//! Every rule's steps, in the Simple and Names notations.

use phiscope_link::{Notation, Settings};
use phiscope_scene::animation::{Animation, Frame, Motion, RowSprite};
use phiscope_scene::{BlockBox, Name, Point, Rect, Row, Scene, Stage, Transition};
use phiscope_test_files::files;
use phiscope_trace::{Pipeline, Trace};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::steps::seen;

fn stage(trace: &mut Trace, notation: Notation) -> Stage {
    Stage::with_settings(trace, Settings::default().in_notation(Some(notation)))
}

fn traces(text: &str, passes: &str) -> Vec<Trace> {
    let (module, pipeline) = (phiscope_llvm::read(text).unwrap(), Pipeline::parse(passes).unwrap());
    let trace = |index| Trace::record(module.function(index).unwrap(), &pipeline);
    (0..module.functions().len()).map(trace).collect()
}

/// Each rule on its own example, and the usual passes on the other examples.
fn all_traces() -> Vec<Trace> {
    let patterns =
        ["examples/rules/*/*.ll", "examples/*.ll", "examples/ssa/*.ll", "examples/awkward/*.ll"];
    let of_file = |text: &str| {
        let named = text.lines().find_map(|line| line.strip_prefix("; passes: "));
        traces(text, named.unwrap_or("mem2reg,instsimplify,simplifycfg"))
    };
    patterns.into_iter().flat_map(files).flat_map(|file| of_file(&file.text)).collect()
}

fn steps(trace: &mut Trace, notation: Notation) -> Vec<Transition> {
    let mut stage = stage(trace, notation);
    (1..=trace.steps().len()).map(|state| stage.transition(trace, state)).collect()
}

fn texts(scene: &Scene, is_wanted: impl Fn(&Row) -> bool) -> Vec<String> {
    let rows = scene.blocks.iter().flat_map(|block| &block.rows);
    rows.filter(|row| is_wanted(row)).map(|row| row.text()).collect()
}

#[test]
fn every_step_plays_from_rest_to_rest_and_lights_something() {
    for notation in [Notation::Simple, Notation::Names] {
        for trace in &mut all_traces() {
            for (index, step) in steps(trace, notation).iter().enumerate() {
                let (animation, rule) = (Animation::new(step), trace.steps()[index].id());
                for (time, scene) in [(0.0, &step.before), (1.0, &step.after)] {
                    let still = Animation::still(scene);
                    assert_eq!(
                        seen(&animation.frame(time, Motion::Full, None)),
                        seen(&still.frame(1.0, Motion::Full, None)),
                        "{rule} in {notation:?}"
                    );
                }
                let frame = animation.frame(0.25, Motion::Full, None);
                let rows =
                    frame.blocks.iter().flat_map(|block| &block.rows).chain(&frame.loose_rows);
                let mut marks =
                    rows.map(|row| row.marks).chain(frame.blocks.iter().map(|it| it.marks));
                let is_lit = marks.any(|marks| marks.matched.or(marks.doomed) > Some(0.5));
                assert!(is_lit, "{rule} lights nothing in {notation:?}");
            }
        }
    }
}

#[test]
fn every_instruction_is_accounted_for_and_no_name_is_defined_twice() {
    for trace in &mut all_traces() {
        let mut stage = stage(trace, Notation::Simple);
        for state in 0..=trace.steps().len() {
            let (scene, func) = (stage.scene(trace, state), trace.function());
            let mut owners = FxHashMap::default();
            for (shown, block) in scene.blocks.iter().zip(func.blocks()) {
                let ids: FxHashSet<u32> =
                    shown.rows.ids().iter().chain(&shown.unseen).copied().collect();
                assert_eq!(ids, func.insts(block).map(|inst| inst.as_u32()).collect());
                for inst in func.insts(block).filter(|&inst| !func.is_unused(inst)) {
                    let name = func.source_name(inst.into()).into_owned();
                    assert_eq!(
                        owners.insert(name.clone(), inst),
                        None,
                        "{name} in {}",
                        scene.function
                    );
                }
            }
        }
    }
}

#[test]
fn a_name_changes_only_in_the_step_that_promotes_its_slot() {
    for trace in &mut all_traces() {
        trace.name_variables();
        let mut earlier: FxHashMap<_, String> = FxHashMap::default();
        for state in 0..=trace.steps().len() {
            trace.seek(state);
            let (func, step) = (trace.function(), trace.last_step());
            for inst in func.blocks().flat_map(|block| func.insts(block)) {
                let name = func.source_name(inst.into()).into_owned();
                let is_renamed = earlier.insert(inst, name.clone()).is_some_and(|old| old != name);
                assert!(
                    !is_renamed
                        || step.is_some_and(|step| ["mem2reg", "sroa"].contains(&step.pass)),
                    "{name} at {:?}",
                    step.map(|step| step.id())
                );
            }
        }
    }
}

const NEEDLESS: &str = "define i32 @f(i32 %a, i8 %c) {
    entry:  %wide = sext i8 %c to i32
            switch i32 %wide, label %other [ i32 61, label %equals ]
    equals: %same = add i32 %a, 0
            %twice = mul i32 %same, 2
            ret i32 %twice
    other:  %none = sub i32 %a, %a
            %one = or i32 %none, %wide
            ret i32 %one
}";

#[test]
fn a_temporary_unfolds_for_its_step_and_that_is_not_tinted_as_a_change() {
    let steps = steps(&mut traces(NEEDLESS, "instsimplify")[0], Notation::Simple);
    assert_eq!(
        texts(&steps[0].before, |_| true),
        [
            "wide = sext(c)",
            "switch wide",
            "same = a + 0",
            "return same * 2",
            "return (a - a) | wide"
        ]
    );
    assert!(texts(&steps[0].after, |_| true).contains(&"none = a - a".into()));
    assert_eq!(texts(&steps[0].after, |row| row.changed), ["return a * 2"]);
    assert_eq!(steps[0].before.edges[0].label, "'='");
}

#[test]
fn names_has_no_rows_and_rings_the_blocks_that_a_step_changed() {
    let step = &steps(&mut traces(NEEDLESS, "instsimplify")[0], Notation::Names)[0];
    assert!(step.after.blocks.iter().all(|block| block.rows.is_empty()));
    let changed = step.after.blocks.iter().filter(|block| block.changed);
    assert_eq!(Vec::from_iter(changed.map(|block: &BlockBox| &*block.name)), ["equals"]);
}

#[test]
fn switching_notation_plays_from_one_picture_to_the_other_with_no_spotlight() {
    let trace = || traces(include_str!("../../../../examples/loop.ll"), "mem2reg").remove(0);
    let scenes = Notation::ALL.map(|notation| {
        let trace = &mut trace();
        stage(trace, notation).scene(trace, 2)
    });
    for (before, after) in
        scenes.iter().flat_map(|before| scenes.iter().map(move |after| (before, after)))
    {
        let animation = Animation::new(&Transition::restyling(before, after));
        let still = Animation::still(after);
        assert_eq!(
            seen(&animation.frame(1.0, Motion::Full, None)),
            seen(&still.frame(1.0, Motion::Full, None))
        );
        for block in animation.frame(0.5, Motion::Full, None).blocks {
            assert_eq!((block.opacity, block.marks.matched), (1.0, None));
            assert!(block.rows.iter().all(|row| row.marks.matched.or(row.marks.doomed).is_none()));
        }
    }
}

#[test]
fn no_two_rows_can_be_read_in_the_same_place() {
    for notation in [Notation::Simple, Notation::Llvm] {
        for trace in &mut all_traces() {
            for (index, step) in steps(trace, notation).iter().enumerate() {
                let animation = Animation::new(step);
                for time in (5..17).map(|twentieth| f64::from(twentieth) / 20.0) {
                    let letters = legible_letters(&animation.frame(time, Motion::Full, None));
                    let see_through = letters.iter().enumerate().filter(|(_, row)| !row.is_opaque);
                    for (place, Letters { rect, text, .. }) in see_through {
                        let other = letters[..place].iter().find(|other| other.rect.touches(*rect));
                        assert_eq!(other, None, "{text} in {}", trace.steps()[index].id());
                    }
                }
            }
        }
    }
}

#[derive(Debug, PartialEq)]
struct Letters {
    /// The middle of a row.
    rect: Rect,
    text: String,
    /// It is on a card, through which nothing can be read.
    is_opaque: bool,
}

/// Those that are strong enough to be read, from back to front.
fn legible_letters(frame: &Frame) -> Vec<Letters> {
    let in_blocks = frame.blocks.iter().flat_map(|block| {
        block.rows.iter().map(|row| (row, block.rect.corner(), block.opacity * row.opacity))
    });
    let loose = frame.loose_rows.iter().map(|row| (row, Point::default(), row.opacity));
    let legible = in_blocks.chain(loose).filter(|&(.., opacity)| opacity > 0.3);
    let middle = |(row, corner, opacity): (&RowSprite, Point, f64)| {
        let Rect { x, y, height, .. } = row.rect.moved(corner);
        Letters {
            rect: Rect::new(x + 14.0, y + 5.0, row.row.width() - 36.0, height - 10.0),
            text: row.row.text(),
            is_opaque: row.card_width.is_some() && opacity > 0.8,
        }
    };
    legible.map(middle).collect()
}

#[test]
fn a_scene_says_the_irs_names_in_its_own_words() {
    let text = include_str!("../../../../examples/loop.ll");
    for (notation, expected) in [
        (Notation::Llvm, ["%i.0", "%for.cond→%for.body", "%i.0 = phi"]),
        (Notation::Simple, ["i₁", "for.cond→for.body", "%i.0 = phi"]),
    ] {
        let trace = &mut traces(text, "mem2reg")[0];
        let last = trace.steps().len();
        let scene = stage(trace, notation).scene(trace, last);
        let codes = ["%i.0", "%for.cond→%for.body", "%i.0 = phi"];
        assert_eq!(codes.map(|code| scene.in_its_words(code)), expected);
        let phi = scene.placed_rows().find(|(row, _)| row.result() == Some("%i.0"));
        assert_eq!(scene.find("%i.0"), Some(Name::Inst(phi.unwrap().0.id)));
    }
}
