//! A scene's geometry as one line of JSON, with the drawing's top left corner at the origin.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::geometry::{Point, corners};
use crate::scene::{BlockBox, Edge, Scene};

#[derive(Serialize)]
struct Drawing<'a> {
    blocks: Vec<Block<'a>>,
    edges: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Block<'a> {
    name: &'a str,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

#[derive(Serialize)]
struct Line<'a> {
    from: &'a str,
    to: &'a str,
    points: Vec<[f64; 2]>,
}

pub fn json<'a>(scene: &'a Scene) -> String {
    let names: FxHashMap<_, _> =
        scene.blocks.iter().map(|block| (block.id, &*block.name)).collect();
    let origin = scene.bounds.corner();
    let block = |block: &'a BlockBox| {
        let Point { x, y } = block.rect.corner() - origin;
        Block { name: &block.name, x, y, width: block.rect.width, height: block.rect.height }
    };
    let line = |edge: &Edge| {
        let points = corners(&edge.route).into_iter().map(|point| point - origin);
        Line {
            from: names[&edge.from],
            to: names[&edge.to],
            points: points.map(|at| [at.x, at.y]).collect(),
        }
    };
    let drawing = Drawing {
        blocks: scene.blocks.iter().map(block).collect(),
        edges: scene.edges.iter().map(line).collect(),
    };
    serde_json::to_string(&drawing).expect("names and numbers are valid JSON") + "\n"
}
