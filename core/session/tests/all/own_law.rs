//! The user's own law, from its text to its steps.

use phiscope_link::{HandStep, Recipe, Script};
use phiscope_session::questions::WhyNot;
use phiscope_session::{Frame, OwnLawOutline, Piece, Query};

use crate::questions::Page;

const PROGRAM: &str = "
define i32 @f(i32 %a, i32 %b, double %d) {
entry:
  %sum = add i32 %a, %b
  %half = sdiv i32 %sum, 2
  %back = sub i32 %sum, %a
  %same = fadd double %d, 0.0
  %twice = fmul double %same, 2.0
  %whole = fptosi double %twice to i32
  %all = or i32 %half, %back
  %result = or i32 %all, %whole
  ret i32 %result
}";

fn law(ty: &str, source: &str, target: &str) -> Option<String> {
    let side = |name, body| format!("define {ty} @{name}({ty} %x, {ty} %y) {{\n{body}\n}}\n");
    Some(side("src", source) + &side("tgt", target))
}

fn open(recipe: Recipe) -> (Page, OwnLawOutline) {
    let page = Page::open(PROGRAM, Query::checking_law(recipe));
    let outline = page.traced.outline.law.clone().unwrap();
    (page, outline)
}

fn with(law: Option<String>) -> Recipe {
    Recipe { law, ..Recipe::new("own-law") }
}

#[test]
fn a_right_law_runs_and_its_card_says_what_the_parameters_are() {
    let law = law("i32", "%s = add i32 %x, %y\n%r = sub i32 %s, %y\nret i32 %r", "ret i32 %x");
    let (_, outline) = open(Recipe { law: law.clone(), ..Recipe::new("mem2reg,codegenprepare") });
    assert_eq!(outline.pipeline.as_deref(), Some("mem2reg,own-law,codegenprepare"));

    let step = open(with(law.clone())).0.traced.outline.name_of(1);
    let page = Page::open(PROGRAM, Query { step, ..Query::checking_law(with(law)) });
    let Frame::Step(card, _) = &page.traced.frame else { panic!() };
    assert_eq!(
        Piece::plain(&card.reason),
        "Replace %back with what @tgt computes, because it has the form of @src. Here the \
         parameter %x is %b and the parameter %y is %a."
    );
}

#[test]
fn a_law_that_is_not_proved_runs_only_if_it_is_forced() {
    for (law, place) in [
        (law("i32", "%r = sdiv i32 %x, 2\nret i32 %r", "%r = ashr i32 %x, 1\nret i32 %r"), "%half"),
        (law("double", "%r = fadd double %x, 0.0\nret double %r", "ret double %x"), "%same"),
        // It is right, but only tested.
        (
            law(
                "double",
                "%r = fmul double %x, 2.0\nret double %r",
                "%r = fmul double 2.0, %x\n%s = fmul double %r, 1.0\nret double %s",
            ),
            "%twice",
        ),
    ] {
        let (mut page, outline) = open(with(law.clone()));
        assert_eq!(outline, OwnLawOutline { fault: None, steps: Vec::new(), pipeline: None });
        let question = WhyNot { about: Vec::new(), rule: Some(OwnLawOutline::RULE.into()) };
        let miss = page.ask(0, question).nearest.remove(0);
        assert!(miss.is_illegal && miss.step.place == place, "{miss:?}");
        assert!(Piece::plain(&miss.obstacles[0]).contains("is not proved"));

        let steps = [false, true].map(|forced| {
            let steps = vec![HandStep { forced, ..miss.step.clone() }];
            open(Recipe { by_hand: Script { steps, resumed: false }, ..with(law.clone()) }).1.steps
        });
        assert_eq!(steps, [vec![], vec![1]]);
    }
}

#[test]
fn a_law_that_undoes_itself_applies_once() {
    let swap = law("i32", "%r = or i32 %x, %y\nret i32 %r", "%r = or i32 %y, %x\nret i32 %r");
    assert_eq!(open(with(swap)).1.steps, [1, 2]);
}

#[test]
fn a_text_that_is_no_law_leaves_a_trace_without_the_sample() {
    let recipe = with(Some("define i32 @src(".into()));
    let text = "define i32 @f(i32 %n) {\n  %r = mul i32 %n, 4\n  ret i32 %r\n}";
    let outline = Page::open(text, Query::checking_law(recipe)).traced.outline;
    assert!(outline.steps.is_empty() && outline.law.as_ref().unwrap().fault.is_some());
}

#[test]
fn a_law_that_reads_a_value_twice_needs_one_that_is_not_undef() {
    let twice = "%sum = add i8 %x, %x\n%r = sub i8 %sum, %x\nret i8 %r";
    let recipe = with(law("i8", "%r = add i8 %x, 0\nret i8 %r", twice));
    let text = "define i8 @f(i8 noundef %n) {
      %bit = and i8 undef, 1
      %a = add i8 %bit, 0
      %b = add i8 %n, 0
      %r = or i8 %a, %b
      ret i8 %r
    }";
    let mut page = Page::open(text, Query::checking_law(recipe));
    assert_eq!(Vec::from_iter(page.traced.outline.steps.iter().map(|step| &*step.place)), ["%b"]);
    let question = WhyNot { about: Vec::new(), rule: Some(OwnLawOutline::RULE.into()) };
    let miss = page.ask(1, question).nearest.remove(0);
    assert!(Piece::plain(&miss.obstacles[0]).contains("reads %bit twice"));
}
