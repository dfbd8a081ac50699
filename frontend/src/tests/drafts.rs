//! What starts a draft, and what it keeps.

use phiscope_link::{Language, Recipe, Settings, Tab};

use super::visitor::{Visitor, chain};
use crate::state::document::{DEFAULT_PIPELINE, Document, Origin};
use crate::state::{Address, Choice, Msg, PageMode};

fn adding(amount: u32) -> String {
    format!("define i32 @f(i32 %x) {{\nentry:\n  %sum = add i32 %x, {amount}\n  ret i32 %sum\n}}\n")
}

const C: &str = "int other(void) { return 1; }";

#[test]
fn a_paste_over_a_draft_keeps_it_and_undo_returns_to_it_with_all_that_it_had() {
    let mut visitor = Visitor::at_example("loop");
    visitor.paste(&chain("mine"));
    visitor.merge(&["b"]);
    let origin = visitor.document().origin.clone();
    visitor.paste(C);
    assert!(visitor.note().starts_with("Your earlier text is kept as a draft"));
    assert_eq!(visitor.draft_texts(), [&chain("mine"), C]);
    visitor.paste(&chain("mine"));
    assert_eq!((&visitor.document().origin, visitor.steps_by_hand()), (&origin, vec!["%b"]));
    assert_eq!(visitor.drafts.len(), 2);
}

#[test]
fn typing_stays_in_one_draft_and_one_entry_of_the_history() {
    let mut visitor = Visitor::at_example("loop");
    for _ in 0..3 {
        visitor.type_over("", ";");
    }
    assert_eq!((visitor.draft_texts(), visitor.history.len()), (vec![visitor.text()], 2));
}

#[test]
fn a_pasted_program_has_the_pipeline_that_the_user_chose_but_not_an_examples() {
    let mut visitor = Visitor::at_example("ssa/lost-copy");
    visitor.type_over("", "; edited\n");
    visitor.reload();
    assert_eq!(visitor.pipeline(), "out-of-ssa");
    visitor.paste(&chain("mine"));
    assert_eq!(visitor.pipeline(), DEFAULT_PIPELINE);

    visitor.send(Msg::SetPipeline("mem2reg".into()));
    visitor.paste(C);
    assert_eq!((visitor.function(), visitor.pipeline()), ("other", "lower,mem2reg"));
}

#[test]
fn a_check_edit_of_an_example_makes_it_a_draft_and_looking_at_one_does_not() {
    let mut visitor = Visitor::at_example("loop");
    visitor.send(Msg::ShowTab(Tab::Check));
    visitor.send(Msg::SetPipeline("mem2reg".into()));
    assert!(visitor.drafts.is_empty());
    visitor.try_out(|trial| trial.rewrite = Some("; my edit".into()));
    visitor.visit_again();
    assert_eq!(visitor.document().place.trial.rewrite.as_deref(), Some("; my edit"));
    assert_eq!(
        (visitor.pipeline(), visitor.state.tools.shown_tab()),
        ("mem2reg", Some(Tab::Steps))
    );
}

#[test]
fn a_law_makes_an_example_a_draft_and_stays_when_another_program_is_pasted() {
    let mut visitor = Visitor::at_example("loop");
    visitor.send(Msg::SetLaw(Some("; my law".into())));
    visitor.visit_again();
    assert_eq!(visitor.document().recipe.law.as_deref(), Some("; my law"));
    visitor.paste(C);
    assert_eq!(visitor.share().recipe.law.as_deref(), Some("; my law"));
}

#[test]
fn a_choice_in_a_draft_that_another_tab_has_goes_into_a_copy() {
    let theirs = Document {
        origin: Origin::Draft("theirs".into()),
        ..Visitor::at_example("loop").document().clone()
    };
    let mut visitor = Visitor::in_mode(PageMode::Full, theirs, Address::Plain);
    assert!(visitor.drafts.is_empty());
    visitor.send(Msg::SetPipeline("mem2reg".into()));
    assert_eq!(Vec::from_iter(visitor.drafts.keys()), ["draft-0"]);
}

#[test]
fn a_paste_under_the_same_name_leaves_the_check_edit_and_the_arguments_with_the_earlier_draft() {
    for text in [&adding(2), "define i8 @f(i8 %x) {\n  ret i8 2\n}\n"] {
        let mut visitor = Visitor::at_example("loop");
        visitor.paste(&adding(1));
        visitor.send(Msg::ShowTab(Tab::Check));
        visitor.try_out(|trial| {
            (trial.arguments, trial.rewrite) = (vec!["77".into()], Some(adding(5)))
        });
        let tried = visitor.document().place.clone();

        visitor.paste(text);
        let place = &visitor.document().place;
        assert_eq!(
            (place.tab, place.trial.arguments.len(), &place.trial.rewrite),
            (Tab::Check, 0, &None)
        );
        visitor.go_back();
        assert_eq!(visitor.document().place, tried);
    }
}

#[test]
fn each_function_keeps_its_own_arguments_and_its_own_edit() {
    let mut visitor = Visitor::at_example("loop");
    visitor.paste(&(adding(1) + &chain("g")));
    visitor
        .try_out(|trial| (trial.arguments, trial.rewrite) = (vec!["77".into()], Some(adding(5))));
    let tried = visitor.share().place.trial;
    visitor.send(Msg::SetFunction("g".into()));
    assert!(visitor.share().place.trial.is_empty());
    visitor.visit_again();
    visitor.send(Msg::SetFunction("f".into()));
    assert_eq!(visitor.share().place.trial, tried);
}

#[test]
fn the_switch_changes_an_example_and_reads_the_visitors_own_text_anew() {
    let mut visitor = Visitor::at_example("c/if-else");
    visitor.send(Msg::SetLanguage(Language::Llvm));
    assert_eq!(visitor.function(), "distance");
    visitor.paste(C);
    assert_eq!(visitor.function(), "other");
    visitor.send(Msg::SetLanguage(Language::Llvm));
    visitor.type_over("", "int more;\n");
    assert_eq!(visitor.document().program.language, Language::Llvm);
    assert!(visitor.state.playback.problem.is_some());
    visitor.send(Msg::SetLanguage(Language::C));
    assert!(visitor.state.playback.problem.is_none() && visitor.text().ends_with(C));
}

#[test]
fn new_empties_the_graph_and_stores_nothing() {
    let mut visitor = Visitor::at_example("loop");
    visitor.send(Msg::Choose(Choice::Blank));
    assert!(visitor.state.playback.player.is_none() && visitor.drafts.is_empty());
    visitor.send(Msg::Share);
    assert!(visitor.state.window.shared.unwrap().unwrap_err().contains("nothing to share"));
}

#[test]
fn settings_reach_the_worker_links_files_the_history_and_drafts() {
    let settings: Settings = serde_json::from_str(r#"{"phi_sources":true}"#).unwrap();
    assert_ne!(settings, Settings::default());
    let mut visitor = Visitor::at_example("loop");
    visitor.paste(&chain("f"));
    visitor.send(Msg::SetSettings(settings));
    assert_eq!(visitor.player().input.query(None).settings, settings);

    let link = visitor.share();
    assert_eq!(
        (&link.recipe, link.place.settings),
        (&Recipe::new(DEFAULT_PIPELINE).on("f"), settings)
    );
    assert_eq!(phiscope_link::Link::from_file(&link.to_file()), Ok(link));
    visitor.reload();
    assert_eq!(visitor.player().input.settings, settings);
    visitor.visit_again();
    assert_eq!(visitor.player().input.settings, settings);
}

#[test]
fn three_address_code_is_recognised_and_stays_so_while_it_is_typed() {
    let mut visitor = Visitor::at_example("loop");
    visitor.paste("A -> B, C");
    assert_eq!(visitor.document().program.language, Language::Tac);
    assert!(visitor.player().outline.is_bare_graph);
    visitor.type_over("A -> B, C", "# A comment");
    visitor.type_over("comment", "comment\n(1");
    assert_eq!(visitor.document().program.language, Language::Tac);
    visitor.type_over("(1", "(1) return n");
    visitor.visit_again();
    assert_eq!((visitor.function(), visitor.rule()), ("main", "lower-leader"));
    assert!(!visitor.player().outline.is_bare_graph);
    visitor.paste(C);
    assert_eq!(visitor.document().program.language, Language::C);
}

#[test]
fn bril_is_recognised_typed_and_shared() {
    let mut visitor = Visitor::at_example("loop");
    visitor.paste("@f {}");
    assert_eq!(visitor.document().program.language, Language::Bril);
    visitor.type_over("@f {}", "# A comment\n@twice");
    assert_eq!(visitor.document().program.language, Language::Bril);
    visitor.type_over("@twice", "@twice(n: int): int { n: int = add n n; ret n; }");
    visitor.visit_again();
    assert_eq!(visitor.function(), "twice");
    let link = visitor.share();
    assert_eq!(link.program.language, Language::Bril);
    assert_eq!(phiscope_link::Link::from_file(&link.to_file()), Ok(link));
}
