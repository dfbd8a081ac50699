//! What links and the history keep of the place in a trace.

use phiscope_link::{StepName, Tab, WalkthroughPlace};
use phiscope_session::questions::Topic;

use super::visitor::Visitor;
use crate::state::playback::Move;
use crate::state::tools::WalkthroughMsg;
use crate::state::{Address, Command, Msg, PageMode};

fn linked_to(rule: &str, place: &str, index: usize) -> Visitor {
    let mut link = Visitor::at_example("loop").share();
    link.place.step =
        Some(StepName { rule: rule.into(), place: place.into(), occurrence: 0, index });
    Visitor::at_link(link)
}

fn in_walkthrough() -> Visitor {
    let mut visitor = Visitor::at_example("ssa/own-frontier");
    visitor.go(Move::Next);
    visitor.send(Msg::ShowTab(Tab::Rules));
    let offered = visitor.player().frame.card().unwrap().walkthrough.clone().unwrap();
    visitor.send(Msg::Walkthrough(WalkthroughMsg::Enter(offered)));
    visitor
}

#[test]
fn a_link_finds_its_step_by_name_whatever_its_number_was() {
    let second = Visitor::at_example("loop").player().outline.bookmark(2);
    let visitor = linked_to(&second.rule, &second.place, 40);
    assert_eq!((visitor.step(), visitor.notice()), (2, ""));
}

#[test]
fn a_step_that_is_no_longer_made_opens_the_nearest_and_says_so() {
    let visitor = linked_to("retired-rule", "gone", 1);
    assert!(visitor.step() == 1 && visitor.notice().ends_with("Step 1 is the nearest."));
}

#[test]
fn a_link_to_c_opens_at_the_step_that_it_was_made_at() {
    let mut visitor = Visitor::at_example("c/if-else");
    for step in [visitor.step(), 0, 1, visitor.player().last()] {
        visitor.go(Move::To(step));
        assert_eq!(Visitor::at_link(visitor.share()).step(), step);
    }
}

#[test]
fn the_text_enters_the_address_only_when_shared_and_leaves_it_when_edited() {
    let mut visitor = Visitor::at_example("loop");
    visitor.type_over("", ";");
    assert_eq!(visitor.state.window.address, Address::Plain);
    visitor.share();
    assert_eq!(visitor.state.window.address, Address::Link);
    visitor.type_over("", ";");
    assert_eq!(visitor.state.window.address, Address::Plain);
}

#[test]
fn an_embedded_player_leaves_the_history_alone() {
    let document = Visitor::at_example("loop").document().clone();
    let mut visitor = Visitor::in_mode(PageMode::Embed, document, Address::Foreign);
    let before = visitor.history.clone();
    visitor.go(Move::Next);
    visitor.choose("if-to-select");
    assert_eq!(visitor.history, before);
}

#[test]
fn a_link_and_a_reload_restore_every_tab() {
    let mut visitor = Visitor::at_example("loop");
    for tab in [
        Tab::Explore,
        Tab::Run,
        Tab::WhyNot,
        Tab::ByHand,
        Tab::Check,
        Tab::Law,
        Tab::Rules,
        Tab::Steps,
    ] {
        visitor.send(Msg::ShowTab(tab));
        assert_eq!(Visitor::at_link(visitor.share()).state.tools.shown_tab(), Some(tab));
        visitor.reload();
        assert_eq!(visitor.state.tools.shown_tab(), Some(tab));
    }
}

#[test]
fn only_why_not_selects_any_instruction_and_a_link_keeps_it() {
    let selection = |visitor: &Visitor| visitor.state.tools.selection_in(visitor.player()).unwrap();
    let mut visitor = Visitor::at_example("loop");
    visitor.send(Msg::ShowTab(Tab::WhyNot));
    (0..3).for_each(|_| visitor.send(Msg::Command(Command::SelectNext(1))));
    let link = visitor.share();
    assert_eq!((link.place.block.as_deref(), link.place.row), (Some("entry"), Some(2)));
    assert_eq!(selection(&Visitor::at_link(link)), selection(&visitor));
    visitor.send(Msg::ShowTab(Tab::Explore));
    assert_eq!((selection(&visitor).row, visitor.share().place.row), (None, None));
}

#[test]
fn a_link_restores_each_analysis_with_the_selected_block_or_phi() {
    let selection = |visitor: &Visitor| visitor.state.tools.selection_in(visitor.player());
    let mut visitor = Visitor::at_example("ssa/swap");
    visitor.send(Msg::ShowTab(Tab::Explore));
    let mut phis = 0;
    for (topic, moves) in Topic::all().zip(1..) {
        visitor.send(Msg::SetTopic(topic.id.into()));
        visitor.send(Msg::Command(Command::Deselect));
        (0..moves).for_each(|_| visitor.send(Msg::Command(Command::SelectNext(1))));
        let friend = Visitor::at_link(visitor.share());
        assert_eq!(
            (friend.state.tools.topic(), selection(&friend)),
            (topic.id, selection(&visitor))
        );
        phis += usize::from(selection(&friend).unwrap().row.is_some());
    }
    assert!(phis > 0);
}

#[test]
fn another_document_keeps_the_open_tab_unless_it_names_one() {
    let mut visitor = Visitor::at_example("loop");
    visitor.send(Msg::ShowTab(Tab::Run));
    visitor.choose("if-to-select");
    assert_eq!(visitor.state.tools.shown_tab(), Some(Tab::Run));
    visitor.send(Msg::ShowTab(Tab::Rules));
    visitor.go_back();
    assert_eq!(visitor.state.tools.shown_tab(), Some(Tab::Run));
}

#[test]
fn a_walkthrough_takes_the_moves_and_gives_back_the_step_the_tab_and_the_source() {
    let mut visitor = in_walkthrough();
    assert_eq!((visitor.state.tools.shown_tab(), visitor.state.window.shows_source), (None, false));
    visitor.go(Move::Next);
    visitor.go(Move::Next);
    visitor.send(Msg::Walkthrough(WalkthroughMsg::Shown { last: 9, is_moving: false }));
    assert_eq!((visitor.state.progress(), visitor.step()), ((2, 9), 1));
    visitor.send(Msg::Walkthrough(WalkthroughMsg::Leave));
    assert_eq!(visitor.state.tools.shown_tab(), Some(Tab::Rules));
    assert_eq!((visitor.state.progress().0, visitor.state.window.shows_source), (1, true));
}

#[test]
fn a_link_restores_the_frame_of_a_walkthrough() {
    let mut visitor = in_walkthrough();
    visitor.send(Msg::Walkthrough(WalkthroughMsg::SetVariant("minimal".into(), None)));
    visitor.go(Move::To(3));
    let friend = Visitor::at_link(visitor.share());
    let place = friend.state.tools.walkthrough.unwrap().place;
    assert_eq!((&*place.id, &*place.variant, place.frame), ("mem2reg", "minimal", 3));
}

#[test]
fn a_link_restores_a_dataflow_walkthrough_and_its_question_and_leaves_it_for_the_solution() {
    let mut visitor = Visitor::at_example("tac/collatz");
    let place = WalkthroughPlace { id: "signs".into(), variant: "worklist".into(), frame: 0 };
    visitor.send(Msg::Walkthrough(WalkthroughMsg::Enter(place.clone())));
    visitor.go(Move::To(3));
    visitor.send(Msg::AskWhy(Some("in B1: n".into())));

    let mut friend = Visitor::at_link(visitor.share());
    let tools = &friend.state.tools;
    assert_eq!(tools.walkthrough.as_ref().unwrap().place, WalkthroughPlace { frame: 3, ..place });
    assert_eq!(tools.why.as_deref(), Some("in B1: n"));
    friend.go(Move::Next);
    assert_eq!(friend.state.tools.why, None);
    friend.send(Msg::Walkthrough(WalkthroughMsg::Leave));
    assert_eq!(
        (friend.state.tools.shown_tab(), friend.state.tools.topic()),
        (Some(Tab::Explore), "signs")
    );
}
