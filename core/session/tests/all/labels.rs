//! No label of an overlay, a walkthrough or a run covers code or another label.

use phiscope_link::{Language, Notation, Recipe, Settings};
use phiscope_scene::picture::{self, Element, Node};
use phiscope_scene::tour::{Move, Tour};
use phiscope_scene::{Annotation, LABEL_HEIGHT, Point, Rect, Scene, Selection};
use phiscope_session::questions::{Ask, Explore, Topic, WalkthroughAt, WhatApplies, WhyHere};
use phiscope_session::{Frame, Query, Request, Response, Session, decode};
use phiscope_test_files::{File, files};

fn ask<Q: Ask>(session: &mut Session, step: usize, question: Q) -> Q::Answer {
    let response = session.answer(Request::Ask(step, question.into()));
    let Response::Answer(Some(answer)) = response else { panic!("there is no trace") };
    decode(&answer).unwrap()
}

/// Calls `visit` with each step of each example, from the whole function on.
fn at_each_step(mut visit: impl FnMut(&mut Session, usize, &Frame, &str)) {
    let patterns = [
        "examples/*.ll",
        "examples/ssa/*.ll",
        "examples/c/*.c",
        "examples/tac/*.tac",
        "examples/bril/*.bril",
    ];
    let examples: Vec<File> = patterns.into_iter().flat_map(files).collect();
    let in_each_notation =
        examples.iter().flat_map(|file| Notation::ALL.map(|notation| (file, notation)));
    for (File { path, text }, notation) in in_each_notation {
        let mut session = Session::default();
        match Language::with_id(path.extension().unwrap().to_str().unwrap()) {
            Some(language) => session.set_program(language, text),
            None => session.set_text(text.clone()),
        }
        let settings = Settings::default().in_notation(Some(notation));
        let query =
            Query { recipe: Recipe::new("mem2reg,simplifycfg"), settings, ..Query::default() };
        let Response::Opened(opened) = session.answer(Request::Open(query)) else { panic!() };
        for step in 0..=opened.outcome.unwrap().outline.steps.len() {
            let response = session.answer(Request::Frame(step, Default::default()));
            let Response::Frame(Some(frame)) = response else { panic!() };
            visit(
                &mut session,
                step,
                &frame,
                &format!("{} in {notation:?}, step {step}", path.display()),
            );
        }
    }
}

fn attribute<'a>(element: &'a Element, name: &str) -> &'a str {
    element.attributes.iter().find(|(own, _)| *own == name).map_or("", |(_, value)| value)
}

/// The labels in a picture, read from what is drawn.
fn labels_in(element: &Element) -> Vec<Rect> {
    let mut children = element.children.iter().filter_map(|child| match child {
        Node::Element(child) => Some(child),
        _ => None,
    });
    if !matches!(attribute(element, "class").split(' ').next(), Some("tag" | "pill")) {
        return children.flat_map(labels_in).collect();
    }
    let words = attribute(element, "transform").split(['(', ' ', ',', ')']);
    let by: Vec<f64> = words.filter_map(|word| word.parse().ok()).collect();
    let shape = children.next().unwrap();
    let [x, y, width, height] =
        ["x", "y", "width", "height"].map(|name| attribute(shape, name).parse().unwrap());
    vec![Rect::new(x, y, width, height).moved(Point::new(by[0], by[1]))]
}

/// The words of the code, the names of the blocks, and the edges' own labels and numbers.
fn text_in(scene: &Scene) -> Vec<Rect> {
    let mut text = Vec::new();
    for (row, rect) in scene.placed_rows() {
        text.extend(row.tokens.iter().map(|token| token.rect().moved(rect.corner())));
    }
    let names = scene.blocks.iter();
    text.extend(names.map(|block| Rect { width: block.title_width(), ..block.header_rect() }));
    let around = |centre: Point, width: f64| {
        Rect::new(centre.x - width / 2.0, centre.y - LABEL_HEIGHT / 2.0, width, LABEL_HEIGHT)
    };
    for edge in &scene.edges {
        text.extend(edge.label_rect());
        text.extend(edge.entry.map(|_| around(edge.badge_at, LABEL_HEIGHT)));
    }
    text
}

/// Gives the number of labels.
fn expect_no_overlap(scene: &Scene, drawn: &Element, context: &str) -> usize {
    let (labels, mut taken) = (labels_in(drawn), text_in(scene));
    for &label in &labels {
        let covered = taken.iter().find(|other| other.touches(label.grown(-0.5)));
        assert_eq!(covered, None, "{context}: the label at {label:?} covers something");
        taken.push(label);
    }
    labels.len()
}

#[test]
fn no_label_of_an_overlay_or_a_walkthrough_covers_anything() {
    let mut labels = 0;
    at_each_step(|session, step, frame, context| {
        let mut check = |scene: &Scene, marks: &[Annotation], overlay: &str| {
            let drawn = picture::annotations(scene, marks, None);
            labels += expect_no_overlap(scene, &drawn, &format!("{context}, {overlay}"));
        };
        let scene = frame.scene();
        for block in scene.blocks.iter().map(|block| Some(block.id)).chain([None]) {
            for topic in Topic::all() {
                check(
                    scene,
                    &ask(session, step, Explore { topic: topic.id.into(), block, why: None })
                        .findings
                        .marks,
                    topic.id,
                );
            }
        }
        for phi in
            Selection::all(scene, phiscope_scene::Selectable::Phis).iter().filter_map(|phi| phi.row)
        {
            check(scene, &ask(session, step, WhyHere { phi }).marks, "why here");
        }
        check(scene, &ask(session, step, WhatApplies { about: None }).marks, "by hand");
        let mut next = frame.card().and_then(|card| card.walkthrough.clone());
        while let Some(mut place) = next {
            let shown =
                ask(session, step, WalkthroughAt { place: place.clone(), why: None }).unwrap();
            check(shown.show.unwrap().resting_scene(), &shown.findings.marks, "walkthrough");
            place.frame += 1;
            next = (place.frame <= shown.last).then_some(place);
        }
    });
    assert!(labels > 5000, "only {labels} labels were checked");
}

#[test]
fn no_value_or_count_of_a_run_covers_anything() {
    at_each_step(|_, _, frame, context| {
        // The most crowded run there can be: every row has a value, and every edge a count.
        let scene = frame.scene();
        let rows = scene.blocks.iter().flat_map(|block| block.rows.iter());
        let ran = rows.map(|row| Move::Ran { row: row.id, value: Some("-1234".into()) });
        let edges = scene.edges.iter();
        let took = edges.map(|edge| Move::Took { from: edge.from, to: edge.to, phis: Vec::new() });
        let moves: Vec<_> = ran.chain(took).collect();
        let tour = Tour { made: moves.len(), moves: moves.into(), milliseconds: 0 };
        assert_eq!(
            expect_no_overlap(scene, &picture::tour_marks(scene, &tour), context),
            tour.made
        );
    });
}
