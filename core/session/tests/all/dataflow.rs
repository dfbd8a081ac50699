//! The dataflow overlays and walkthroughs. The facts themselves are tested in `phiscope-dataflow`.

use phiscope_dataflow::{ANALYSES, Order};
use phiscope_link::{Language, Notation, Place, Recipe, WalkthroughPlace};
use phiscope_scene::{Part, Tone};
use phiscope_session::dataflow::exam::{Exam, Markup};
use phiscope_session::questions::{
    Ask, Explore, Explored, Export, ExportOf, Findings, Layers, Overlay, Table, Topic,
    WalkthroughAt, WalkthroughFrame,
};
use phiscope_session::{Change, Piece, Query, Request, Response, Session, decode};

const LOOP: &str = "function f(n)
    Start: s = 0
           i = 0
    Test:  if i >= 10 goto Done
    Body:  t = n * 2
           s = s + t
           i = i + 1
           goto Test
    Done:  return s";

const DIAMOND: &str = "function f(p)
    Top:   if p goto Right
    Left:  a = 2
           b = 3
           x = p * 2
           goto Join
    Right: a = 3
           b = 2
           y = p * 2
           p = 1
    Join:  c = a + b
           return c";

const ESCAPING: &str = "function f()
    A: x = 1
       p = &x
    B: *p = 2
    C: return x";

const AWKWARD: &str = "function f(n)
    A: i = 0
       -> B, C
    B: j = φ(A: i, C: k, Dead: n)
    C: k = j + n
       g(&k)
       -> B, C, Spin, End
    Dead: goto B
    Spin: n = n * n
       goto Spin
    End: return k";

struct Page {
    session: Session,
    step: usize,
}

impl Page {
    fn open(text: &str) -> Page {
        Page::after(text, "", Notation::Simple)
    }

    fn after(text: &str, pipeline: &str, notation: Notation) -> Page {
        let mut session = Session::default();
        session.set_program(Language::Tac, text);
        let mut query = Query { recipe: Recipe::new(pipeline), ..Query::default() };
        query.settings.notation = Some(notation);
        let Response::Opened(opened) = session.answer(Request::Open(query)) else { panic!() };
        Page { step: opened.outcome.unwrap().outline.steps.len(), session }
    }

    fn ask<Q: Ask>(&mut self, question: Q) -> Q::Answer {
        let response = self.session.answer(Request::Ask(self.step, question.into()));
        let Response::Answer(Some(answer)) = response else { panic!("there is no trace") };
        decode(&answer).unwrap()
    }

    fn explore(&mut self, topic: &str, why: Option<&str>) -> Explored {
        self.ask(Explore { topic: topic.into(), block: None, why: why.map(Into::into) })
    }

    fn why(&mut self, topic: &str, why: &str) -> Vec<String> {
        let explored = self.explore(topic, Some(why));
        assert!(explored.says_why, "{why}");
        legend(&explored.findings)
    }

    fn frame(&mut self, id: &str, variant: &str, frame: usize) -> WalkthroughFrame {
        let place = WalkthroughPlace { id: id.into(), variant: variant.into(), frame };
        self.ask(WalkthroughAt { place, why: None }).unwrap()
    }

    fn frames(&mut self, id: &str, variant: &str) -> Vec<WalkthroughFrame> {
        let last = self.frame(id, variant, 0).last;
        (0..=last).map(|frame| self.frame(id, variant, frame)).collect()
    }
}

fn legend(findings: &Findings) -> Vec<String> {
    findings.facts.iter().map(|fact| Piece::plain(&fact.text)).collect()
}

fn lines(table: &Table) -> Vec<String> {
    let line =
        |cells: &[Vec<Piece>]| Vec::from_iter(cells.iter().map(|it| Piece::plain(it))).join(" | ");
    table.rows.iter().map(|row| line(&row.cells)).collect()
}

fn titled<'a>(frames: &'a [WalkthroughFrame], title: &str) -> Vec<&'a WalkthroughFrame> {
    frames.iter().filter(|frame| frame.title.ends_with(title)).collect()
}

#[test]
fn links_know_every_overlay() {
    assert_eq!(Vec::from_iter(Topic::all().map(|topic| topic.id)), Place::ANALYSES);
}

#[test]
fn a_visit_shows_its_equations_filled_in_and_what_is_new() {
    let frames = Page::open(LOOP).frames("liveness", "");
    assert_eq!(
        legend(&titled(&frames, "Gen and kill of Body")[0].findings)[0].lines().next(),
        Some("{n, s, i}")
    );
    let visit = titled(&frames, "visit Test")[0];
    assert_eq!(
        legend(&visit.findings)[..2],
        [
            "out[Test] = in[Done] ∪ in[Body]\n= {s} ∪ {n, s, i}\n= {n, s, i}",
            "in[Test] = gen ∪ (out − kill)\n= {i} ∪ ({n, s, i} − ∅)\n= {n, s, i}",
        ]
    );
    let edges = visit.findings.marks.iter().filter(|mark| matches!(mark.part, Part::Edge { .. }));
    assert_eq!(Vec::from_iter(edges.map(|mark| &*mark.label)), ["s", "n, s, i"]);

    let is_new = |piece: &&Piece| matches!(piece, Piece::Fact(_, Change::Added, _));
    let new = |frame: &WalkthroughFrame| frame.findings.facts[0].text.iter().filter(is_new).count();
    assert_eq!(Vec::from_iter(titled(&frames, "visit Body").into_iter().map(new)), [0, 3]);
    assert_eq!(frames.last().unwrap().title, "The fixed point");
    assert_eq!(
        lines(frames.last().unwrap().findings.sheet.as_ref().unwrap())[4..6],
        [
            "gen {n, s, i} | in | ∅ | {n, s, i} | {n, s, i}",
            "kill {s, i, t} | out | ∅ | ∅ | {n, s, i}"
        ]
    );
}

#[test]
fn each_order_makes_as_many_visits_as_the_table_of_orders_says() {
    let mut page = Page::open(LOOP);
    for analysis in ANALYSES {
        let counts = lines(&page.frame(analysis.id, "", 0).findings.tables[0]);
        for (order, count) in Order::ALL.into_iter().zip(counts) {
            let frames = page.frames(analysis.id, order.word());
            let visits = frames.iter().filter(|frame| frame.title.starts_with("Round "));
            assert_eq!(visits.count().to_string(), count, "{} in {order:?}", analysis.id);
        }
    }
}

#[test]
fn a_switch_stays_at_the_same_moment() {
    let mut page = Page::open(LOOP);
    let frames = page.frames("liveness", "");
    let before = titled(&frames, "Gen and kill of Body")[0];
    let after: Vec<_> = (before.findings.switches.iter())
        .map(|switch| page.frame("liveness", &switch.variant, switch.frame))
        .collect();
    let [by_statement, skipped, in_bits] = &after[..] else { panic!("{after:?}") };
    assert_eq!(Piece::plain(&by_statement.reason), "i = i + 1 kills i, and generates i.");
    assert_eq!(skipped.title, "Start at the top of the lattice");
    assert_eq!(
        (&in_bits.title, legend(&in_bits.findings)[0].lines().next()),
        (&before.title, Some("1110"))
    );
}

#[test]
fn widening_and_narrowing_are_moves_in_the_lattice() {
    let frames = Page::open(LOOP).frames("intervals", "");
    let moved = |title| {
        let tree = titled(&frames, title)[0].findings.tree.clone().unwrap();
        tree.movement.unwrap().map(|node| tree.nodes[node].name.clone())
    };
    assert_eq!(moved("Narrow at Test"), ["[0, inf]", "[0, 10]"]);
    assert_eq!(moved("Widen at Test")[0], "[0, 0]");
    let widening = titled(&frames, "Widen at Test")[0].findings.tree.clone().unwrap();
    let has = |name| widening.nodes.iter().any(|node| node.name == name);
    assert!(has("[0, 1]") && !has("[0, 10]"), "{widening:?}");
    let equation = &legend(&titled(&frames, "Round 2: visit Test")[0].findings)[0];
    assert_eq!(
        equation,
        "in[Test] = out[Start], widened\n= {s in [0, 0], i in [0, 0]}, widened\n= {i in [0, inf]}"
    );
}

#[test]
fn the_lattice_of_a_join_has_the_constants_that_meet_there() {
    let frames = Page::open(DIAMOND).frames("constants", "");
    let tree = titled(&frames, "visit Join")[0].findings.tree.clone().unwrap();
    let mut names = Vec::from_iter(tree.nodes.iter().map(|node| (node.y, &*node.name)));
    names.sort();
    assert_eq!(Vec::from_iter(names.iter().map(|(_, name)| *name))[1..], ["2", "3", "⊥"]);
    assert_eq!(tree.movement.unwrap().map(|node| &*tree.nodes[node].name), ["⊤", "⊥"]);
}

#[test]
fn dominators_go_on_to_the_tree_and_the_frontiers() {
    let frames = Page::open(LOOP).frames("dominators", "");
    let nodes = |title| titled(&frames, title)[0].findings.tree.as_ref().unwrap().nodes.len();
    assert_eq!(["The immediate dominator of Test", "The dominance frontiers"].map(nodes), [2, 4]);
    assert_eq!(
        lines(frames.last().unwrap().findings.sheet.as_ref().unwrap()),
        [
            "{Start} |  | ∅",
            "{Start, Test} | Start | {Test}",
            "{Start, Test, Body} | Test | {Test}",
            "{Start, Test, Done} | Test | ∅"
        ]
    );
}

#[test]
fn a_fact_is_explained_by_the_path_that_brings_it_or_kills_it() {
    assert_eq!(
        Page::open(LOOP).why("liveness", "out Start: n"),
        [
            "n is live at the end of Start. One path is enough to show it:",
            "On the path Start → Test → Body, t = n * 2 uses it, and nothing assigns it before that."
        ]
    );
    let mut page = Page::open(DIAMOND);
    assert_eq!(
        page.why("available-expressions", "in Join: p * 2"),
        [
            "p * 2 is not available at the start of Join. One path is enough to show it:",
            "On the path Right → Join, p = 1 changes an operand."
        ]
    );
    assert_eq!(
        page.why("constants", "in Join: a")[1..],
        [
            "On the path Left → Join, a = 2 gives a = 2.",
            "On the path Right → Join, a = 3 gives a = 3."
        ]
    );
}

#[test]
fn a_missing_definition_is_blamed_only_on_what_comes_after_it() {
    let mut page = Page::open(DIAMOND);
    assert_eq!(
        page.why("reaching-definitions", "out Left: d4"),
        ["d4 does not reach the end of Left, because no path leads from that definition to there."]
    );
    let killed = Page::open(LOOP).why("reaching-definitions", "out Body: d1");
    assert_eq!(killed[1], "In Body, s = s + t assigns the same variable.");
}

#[test]
fn an_interval_is_explained_by_the_branch_that_bounds_it() {
    let paths = Page::open(LOOP).why("intervals", "in Body: i");
    assert_eq!(
        paths[1],
        "On the path Start → Test → Body, i = 0 gives i in [0, 0]. The branch in Test goes to Body only with i in [0, 9]."
    );
}

#[test]
fn a_statement_shows_its_definitions_and_its_uses() {
    let mut page = Page::open(LOOP);
    let questions = page.explore("reaching-definitions", None).findings.questions;
    assert!(questions.iter().any(|(_, why)| why == "statement Body: 3"));
    assert_eq!(
        page.why("reaching-definitions", "statement Body: 3")[1..],
        [
            "What reaches the use of i:\ni = 0 in Start\ni = i + 1 in Body",
            "The uses that this definition of i reaches:\nif i >= 10 in Test\ni = i + 1 in Body"
        ]
    );
}

#[test]
fn the_overlay_says_where_the_meet_over_all_paths_knows_more() {
    let mut page = Page::open(DIAMOND);
    let findings = page.explore("constants", None).findings;
    assert!(
        legend(&findings)
            .iter()
            .any(|line| line.starts_with("At the end of Join, every path gives c = 5"))
    );
    assert!(findings.marks.iter().any(|mark| mark.tone == Tone::Phi));
    let paths = page.why("constants", "paths Join: c");
    assert!(paths[1].contains("Left → Join") && paths[1].contains("a = 2, b = 3"), "{paths:?}");
}

#[test]
fn the_overlay_says_how_an_escaped_variable_is_treated() {
    let mut page = Page::open(ESCAPING);
    for analysis in ANALYSES.iter().filter(|analysis| analysis.caution.is_some()) {
        let said = legend(&page.explore(analysis.id, None).findings);
        assert!(said.iter().any(|line| line.starts_with("The address of x is taken")), "{said:?}");
    }
    assert_eq!(page.why("constants", "in C: x")[1], "On the path B → C, *p = 2 may change it.");
}

/// Also shows that no frame and no answer panics on a graph with every awkward feature.
#[test]
fn whatever_can_be_clicked_has_an_answer_in_every_notation() {
    let mut asked = 0;
    for (pipeline, notation) in
        [("", Notation::Simple), ("mem2reg", Notation::Simple), ("mem2reg", Notation::Llvm)]
    {
        let mut page = Page::after(AWKWARD, pipeline, notation);
        for analysis in ANALYSES {
            let mut questions = std::collections::BTreeSet::new();
            for frame in ["worklist+statements", "text+bits"]
                .iter()
                .flat_map(|it| page.frames(analysis.id, it))
            {
                let Findings { facts, sheet, questions: of_rows, .. } = frame.findings;
                let cells =
                    sheet.iter().flat_map(|sheet| &sheet.rows).flat_map(|row| row.cells.concat());
                for piece in cells.chain(facts.into_iter().flat_map(|fact| fact.text)) {
                    questions.extend(if let Piece::Fact(_, _, why) = piece { why } else { None });
                }
                questions.extend(of_rows.into_iter().map(|(_, why)| why));
            }
            let place =
                WalkthroughPlace { id: analysis.id.into(), variant: String::new(), frame: 0 };
            let unasked = page.frame(analysis.id, "", 0).findings;
            for why in questions {
                let answer =
                    page.ask(WalkthroughAt { place: place.clone(), why: Some(why.clone()) });
                assert_ne!(answer.unwrap().findings.facts, unasked.facts, "{}: {why}", analysis.id);
                asked += 1;
            }
        }
    }
    assert!(asked > 300, "only {asked} questions");
}

#[test]
fn an_export_has_the_frame_and_the_table_for_an_exam() {
    let mut page = Page::open(&LOOP.replace("Body", "a_b"));
    let place = WalkthroughPlace { id: "liveness".into(), variant: "text".into(), frame: 7 };
    let overlay = Some(Overlay::Walkthrough(WalkthroughAt { place, why: None }));
    let mut file = |format| {
        let layers = Layers { overlay: overlay.clone(), ..Layers::default() };
        page.ask(ExportOf(format, layers)).unwrap().content
    };
    assert!(file(Export::Svg).contains("visit Test (liveness, move 7 of"));
    let [empty, solved] = [false, true]
        .map(|is_solved| file(Export::Exam(Exam { markup: Markup::Markdown, is_solved })));
    assert!(empty.contains("in the order Start, Test, a\\_b, Done."), "{empty}");
    assert!(solved.contains("| Done | gen {s} | in | {s} |"), "{solved}");
    assert!(empty.contains("| Done | gen  | in |  |") && !empty.contains('{'), "{empty}");
}

#[test]
fn a_frame_of_a_large_function_holds_only_a_part_of_the_table() {
    let loops: String = (0..500)
        .map(|n| format!("H{n}: if x < {n} goto H{}\nx = x + y\ngoto H{n}\n", n + 1))
        .collect();
    let frame = Page::open(&format!("{loops}H500: return x")).frame("liveness", "", 1500);
    assert!(frame.title.starts_with("Round 1") && frame.show.is_none());
    let sheet = frame.findings.sheet.unwrap();
    assert!(sheet.rows.len() <= 80 && sheet.rows.iter().any(|row| row.current.is_some()));
    assert!(frame.findings.marks.len() < 10);
}
