//! Stepping, playing, and the examples.

use phiscope_link::Recipe;
use phiscope_scene::Show;

use super::visitor::{Visitor, chain, link_to};
use crate::state::examples::{C_EXAMPLES, EXAMPLES};
use crate::state::playback::Move;
use crate::state::{Command, Msg};

#[test]
fn each_example_shows_the_rule_that_it_is_about() {
    let cases = [
        ("if-to-select", "distance", "two-entry-phi-to-select", 1),
        ("loop", "sum_below", "place-phis", 4),
        ("short-circuit", "plot", "branch-to-common-destination", 3),
        ("early-returns", "clamp", "merge-returns", 1),
        ("switch-to-select", "wheels", "switch-to-select", 1),
        ("known-branch", "visit", "fold-branch-on-phi", 4),
    ];
    let mut visitor = Visitor::at_example(EXAMPLES[0].id);
    for (id, function, rule, blocks) in cases {
        visitor.choose(id);
        assert_eq!((visitor.function(), visitor.step()), (function, 0));
        let mut rules = Vec::new();
        for step in 1..=visitor.player().last() {
            visitor.go(Move::Next);
            assert_eq!(visitor.step(), step);
            assert!(matches!(visitor.player().show, Show::Forward(_)));
            rules.push(visitor.rule().to_owned());
        }
        assert!(rules.contains(&rule.to_owned()), "{id}: {rules:?}");
        assert_eq!(visitor.player().frame.scene().blocks.len(), blocks, "{id}");
    }
}

#[test]
fn each_c_example_opens_at_its_whole_graph() {
    for example in C_EXAMPLES {
        let visitor = Visitor::at_example(example.id);
        assert!(visitor.step() > 0);
        assert_eq!(visitor.step(), visitor.player().outline.lowering_steps(), "{}", example.id);
    }
}

#[test]
fn the_swap_problem_opens_with_the_pass_that_takes_it_out_of_ssa() {
    let phis = |visitor: &Visitor| {
        let all =
            phiscope_scene::Selection::all(visitor.player().frame.scene(), Default::default());
        all.iter().filter(|selection| selection.row.is_some()).count()
    };
    let mut visitor = Visitor::at_example("ssa/swap");
    assert_eq!((visitor.pipeline(), phis(&visitor)), ("out-of-ssa", 3));
    visitor.go(Move::Last);
    assert_eq!(phis(&visitor), 0);
}

#[test]
fn no_move_is_lost_while_the_worker_is_busy() {
    let mut visitor = Visitor::at_example("early-returns");
    visitor.is_worker_busy = true;
    for movement in [Move::Next, Move::Next, Move::Next, Move::Previous, Move::Next, Move::Next] {
        visitor.go(movement);
    }
    assert_eq!((visitor.step(), visitor.state.progress().0), (2, 4));
    visitor.wait();
    assert_eq!(visitor.step(), 4);
}

#[test]
fn playing_rests_on_each_step_and_stops_at_the_end_or_at_a_key() {
    let mut visitor = Visitor::at_link(link_to(&chain("f"), Recipe::new("simplifycfg")));
    visitor.send(Msg::SetSpeed(2.0));
    visitor.send(Msg::Command(Command::TogglePlay));
    for step in 1..visitor.player().last() {
        visitor.send(Msg::Settled);
        assert_eq!((visitor.step(), visitor.timer.take()), (step, Some(700)));
        visitor.send(Msg::PlayOn);
    }
    assert!(visitor.step() == visitor.player().last() && !visitor.state.playback.is_playing);

    visitor.send(Msg::Command(Command::TogglePlay));
    assert_eq!((visitor.step(), visitor.timer), (0, Some(700)));
    visitor.go(Move::Next);
    assert_eq!((visitor.state.playback.is_playing, visitor.timer), (false, None));
}

#[test]
fn the_last_good_trace_stays_and_steps_while_the_document_has_a_problem() {
    let mut visitor = Visitor::at_example("loop");
    visitor.send(Msg::SetPipeline("nonsense".into()));
    visitor.go(Move::Next);
    assert!(visitor.state.playback.problem.is_some() && visitor.state.playback.current().is_none());
    assert_eq!((visitor.step(), &visitor.document().place.step), (1, &None));
}

#[test]
fn a_setting_that_takes_away_the_step_on_show_does_not_go_back_into_the_lowering() {
    let mut visitor = Visitor::at_example("c/if-else");
    let whole = visitor.step();
    visitor.go(Move::Last);
    visitor.send(Msg::Retune("lower,mem2reg".into()));
    assert!(visitor.step() > whole);
    visitor.send(Msg::Retune("lower".into()));
    assert_eq!((visitor.step(), visitor.notice()), (whole, ""));
}
