//! A scene in Graphviz's language, which leaves the layout to Graphviz.

use crate::metrics::{block_title, fitted};
use crate::scene::{Row, Scene, TokenKind};

pub fn dot(scene: &Scene) -> String {
    let mut dot = format!("digraph \"{}\" {{\n", escaped(&fitted(&scene.function, 200)));
    dot += "  node [shape=box, style=rounded, fontname=monospace, fontsize=11];\n";
    dot += "  edge [fontname=monospace, fontsize=10];\n";
    for block in &scene.blocks {
        let lines = std::iter::once(block_title(&block.name))
            .chain(block.rows.iter().flat_map(|row| lines(row)));
        let label: String = lines.map(|line| escaped(&line) + "\\l").collect();
        let style = if block.unreachable { ", style=\"rounded,dashed\"" } else { "" };
        dot += &format!("  b{} [label=\"{label}\"{style}];\n", block.id);
    }
    for edge in &scene.edges {
        let label = format!(" [label=\"{}\"]", escaped(&edge.label));
        dot += &format!(
            "  b{} -> b{}{};\n",
            edge.from,
            edge.to,
            if edge.label.is_empty() { "" } else { &label }
        );
    }
    dot + "}\n"
}

/// The row as plain text, without its badges.
fn lines(row: &Row) -> impl Iterator<Item = String> {
    row.tokens.chunk_by(|a, b| a.line == b.line).map(|tokens| {
        let (mut line, mut column) = (String::from("  "), 0);
        for token in tokens {
            line += &" ".repeat(usize::from(token.column).saturating_sub(column));
            line += if token.kind == TokenKind::Badge { "" } else { &token.text };
            column = usize::from(token.column) + token.columns();
        }
        line
    })
}

/// In a plain label, Graphviz reads backslash escapes and HTML entities.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
