//! What can be typed after `phiscope`. The comments here are the text of `--help`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand, ValueEnum};
use phiscope_dataflow::{ANALYSES, Analysis, Order};
use phiscope_exec::Limits;
use phiscope_link::{Notation, Place};

#[derive(Subcommand)]
pub enum Command {
    /// Print the module after the passes, valid for LLVM 22
    Opt {
        #[command(flatten)]
        common: Common,
    },
    /// Print a line for each step: function, rule and reason
    Steps {
        #[command(flatten)]
        common: Common,
        /// The program after each of somebody else's passes
        #[arg(value_name = "AFTER")]
        later: Vec<PathBuf>,
        /// Print one JSON object for each step, with the whole module after the step
        #[arg(long)]
        json: bool,
    },
    /// Print the rules that almost apply after the passes, closest first, and what stops each one
    Why {
        #[command(flatten)]
        common: Common,
        /// Print only what involves this block or value, such as %x
        #[arg(long, value_name = "NAME")]
        at: Option<String>,
        /// Print one JSON object on each line
        #[arg(long)]
        json: bool,
    },
    /// Print what changed in each function from FILE to AFTER, whatever the names
    #[command(mut_arg("passes", |passes| passes.hide(true)), mut_arg("law", |law| law.hide(true)))]
    Diff {
        #[command(flatten)]
        common: Common,
        /// The program after somebody else's pass
        after: PathBuf,
        /// Print one JSON object for each function, with the blocks and values that survive
        #[arg(long)]
        json: bool,
    },
    /// Give a verdict on each step, on each function of AFTER, or on whether @tgt may replace @src
    Check {
        #[command(flatten)]
        common: Common,
        /// The program after each of somebody else's passes
        #[arg(value_name = "AFTER")]
        later: Vec<PathBuf>,
        /// Print one JSON object on each line
        #[arg(long)]
        json: bool,
    },
    /// Draw a function's control-flow graph
    Draw {
        #[command(flatten)]
        common: Common,
        /// The program after each of somebody else's passes
        #[arg(value_name = "AFTER")]
        later: Vec<PathBuf>,
        #[command(flatten)]
        drawing: Drawing,
    },
    /// Print the facts that a dataflow analysis finds at the start and the end of each block
    Flow {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        flow: FlowArgs,
    },
    /// Print a link that opens a step in the page
    Link {
        #[command(flatten)]
        common: Common,
        /// Later versions of the program, each of which is a step
        #[arg(value_name = "AFTER")]
        later: Vec<PathBuf>,
        /// The state after this many steps
        #[arg(long, value_name = "N", default_value_t = 0)]
        step: usize,
        /// Where the page is served
        #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
        base: String,
        /// How blocks are written [default: llvm for C and LLVM IR]
        #[arg(long, ignore_case = true, value_parser = notation())]
        notation: Option<Notation>,
    },
    /// Run main, with its output and exit status; or with -f, call a function and print its result
    Run {
        #[command(flatten)]
        common: Common,
        /// Stop after about this many instructions
        #[arg(long, value_name = "N", default_value_t = Limits::PROGRAM.fuel)]
        fuel: u64,
        /// The function's arguments, or those of the program
        #[arg(last = true, value_name = "ARG")]
        arguments: Vec<String>,
    },
}

#[derive(Args)]
pub struct Common {
    /// The program as text, or a log of LLVM's passes, or - for standard input
    pub file: PathBuf,
    /// The language of FILE [default: detected from its text and its name]
    #[arg(short = 'x', value_name = "LANGUAGE", ignore_case = true)]
    pub language: Option<Language>,
    /// For C: look for headers here too
    #[arg(short = 'I', value_name = "DIR")]
    pub include: Vec<PathBuf>,
    /// For C: define a macro, as 1 if it has no value
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    pub define: Vec<String>,
    /// Passes and rules as opt takes them, such as mem2reg,simplifycfg
    #[arg(short, long, value_name = "PIPELINE")]
    pub passes: Option<String>,
    /// Check the @src and @tgt in this file, and apply them as the pass own-law
    #[arg(long, value_name = "FILE")]
    pub law: Option<PathBuf>,
    /// Work only on this function
    #[arg(short, long, value_name = "NAME", allow_hyphen_values = true)]
    pub function: Option<String>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct FlowArgs {
    #[arg(short, long, value_name = "ANALYSIS", value_parser = analysis())]
    pub analysis: &'static Analysis,
    /// The order of the visits [default: postorder if the analysis goes backward, or else reverse-postorder]
    #[arg(long, value_parser = order())]
    pub order: Option<Order>,
    /// Print every visit before the solution
    #[arg(long)]
    pub steps: bool,
    /// Print one JSON object for each block, and with --steps for each visit
    #[arg(long)]
    pub json: bool,
    /// Print one function's table of rounds as a document, for an exam
    #[arg(long, value_name = "FORMAT", conflicts_with_all = ["steps", "json"])]
    pub table: Option<TableFormat>,
    /// Leave that table for a student to fill in
    #[arg(long, requires = "table")]
    pub empty: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum TableFormat {
    #[value(alias = "tex")]
    Latex,
    #[value(alias = "md")]
    Markdown,
}

fn analysis() -> impl TypedValueParser<Value = &'static Analysis> {
    PossibleValuesParser::new(ANALYSES.iter().map(|analysis| analysis.id))
        .map(|id| Analysis::named(&id).expect("clap has checked the word"))
}

fn order() -> impl TypedValueParser<Value = Order> {
    let short = |order| if order == Order::ReversePostorder { Some("rpo") } else { None };
    PossibleValuesParser::new(Order::ALL.map(|it| PossibleValue::new(it.word()).aliases(short(it))))
        .map(|word| Order::named(&word).unwrap_or(Order::ReversePostorder))
}

#[derive(Args)]
pub struct Drawing {
    /// The state after this many steps, or every state [default: the last]
    #[arg(long, value_name = "N|all", value_parser = states)]
    pub step: Option<States>,
    /// [default: OUT's extension, or svg]
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
    #[command(flatten)]
    pub overlay: OverlayArgs,
    /// How blocks are written [default: llvm for C and LLVM IR]
    #[arg(long, ignore_case = true, value_parser = notation())]
    pub notation: Option<Notation>,
}

#[derive(Args)]
pub struct OverlayArgs {
    /// Draw an analysis over the graph, or the walkthrough of the step
    #[arg(long, value_name = "NAME", value_parser = overlays())]
    pub overlay: Option<String>,
    /// For an analysis: show what it says about this block
    #[arg(long, value_name = "NAME", requires = "overlay")]
    pub block: Option<String>,
    /// For the walkthrough, or that of a dataflow analysis: the state after this many moves, or every state
    #[arg(long = "move", value_name = "N|all", value_parser = states, requires = "overlay")]
    pub moves: Option<States>,
    /// For the walkthrough of a dataflow analysis: the order of the visits
    #[arg(long, value_parser = order(), requires = "moves")]
    pub order: Option<Order>,
}

fn overlays() -> PossibleValuesParser {
    PossibleValuesParser::new(Place::ANALYSES.into_iter().chain([Place::WALKTHROUGH]))
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Language {
    C,
    #[value(alias = "ll", alias = "llvm")]
    Ir,
    /// Three-address code, or a bare graph
    Tac,
    /// Bril, as text or as JSON
    Bril,
}

impl From<Language> for phiscope_link::Language {
    fn from(language: Language) -> Self {
        match language {
            Language::C => Self::C,
            Language::Ir => Self::Llvm,
            Language::Tac => Self::Tac,
            Language::Bril => Self::Bril,
        }
    }
}

#[derive(Clone, Copy)]
pub enum States {
    After(usize),
    All,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Svg,
    #[value(alias = "gv")]
    Dot,
    #[value(alias = "tex")]
    Tikz,
    Json,
}

fn states(text: &str) -> Result<States, &'static str> {
    match text {
        "all" => Ok(States::All),
        _ => text.parse().map(States::After).map_err(|_| "expected a number or `all`"),
    }
}

impl Command {
    pub fn common(&self) -> &Common {
        let (Command::Opt { common }
        | Command::Steps { common, .. }
        | Command::Diff { common, .. }
        | Command::Why { common, .. }
        | Command::Check { common, .. }
        | Command::Draw { common, .. }
        | Command::Flow { common, .. }
        | Command::Run { common, .. }
        | Command::Link { common, .. }) = self;
        common
    }

    /// The later versions of the program, if any are given.
    pub fn later_files(&self) -> &[PathBuf] {
        match self {
            Command::Steps { later, .. }
            | Command::Check { later, .. }
            | Command::Draw { later, .. }
            | Command::Link { later, .. } => later,
            Command::Diff { after, .. } => std::slice::from_ref(after),
            _ => &[],
        }
    }
}

fn notation() -> impl TypedValueParser<Value = Notation> {
    PossibleValuesParser::new(Notation::ALL.map(Notation::word)).map(|word| {
        let is_named = |notation: &Notation| notation.word().eq_ignore_ascii_case(&word);
        Notation::ALL.into_iter().find(is_named).expect("clap has checked the word")
    })
}

/// `opt` spells it `-passes=…`, which would otherwise be read as `-p asses=…`.
pub fn accept_opt_spelling(arg: OsString) -> OsString {
    match arg.to_str() {
        Some(text) if text.starts_with("-passes=") => format!("-{text}").into(),
        _ => arg,
    }
}
