//! What the Export menu offers.

use phiscope_session::dataflow::exam::{Exam, Markup};
use phiscope_session::questions::Export;

pub struct Format {
    pub label: &'static str,
    pub summary: &'static str,
    pub export: Export,
    /// The worker writes SVG, and the browser turns that into pixels.
    pub is_rasterised: bool,
}

const fn format(export: Export, label: &'static str, summary: &'static str) -> Format {
    Format { label, summary, export, is_rasterised: false }
}

pub const OF_THE_STEP: &[Format] = &[
    format(Export::Svg, "SVG", "The graph, sharp at any size."),
    Format { is_rasterised: true, ..format(Export::Svg, "PNG", "The graph, for slides and chat.") },
    format(Export::Tikz, "TikZ", "The graph, as a LaTeX document."),
    format(Export::Dot, "DOT", "The graph, for Graphviz to lay out."),
    format(Export::Module, "LLVM IR", "The whole module, as a .ll file for opt."),
];

pub const OF_THE_TRACE: &[Format] = &[
    format(Export::AnimatedSvg, "Animated SVG", "Plays by itself, with no script."),
    format(Export::Handout, "Handout", "Each step, or the open lesson, to print."),
];

const fn exam(markup: Markup, is_solved: bool) -> Export {
    Export::Exam(Exam { markup, is_solved })
}

pub const OF_THE_ANALYSIS: &[Format] = &[
    format(exam(Markup::Latex, false), "Empty table, LaTeX", "For an exam."),
    format(exam(Markup::Latex, true), "Solved table, LaTeX", "With every round filled in."),
    format(exam(Markup::Markdown, false), "Empty table, Markdown", "For an exam."),
    format(exam(Markup::Markdown, true), "Solved table, Markdown", "With every round filled in."),
];
