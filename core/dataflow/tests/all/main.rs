//! One binary for all of this crate's tests, since each one links the passes and the interpreter.
//!
//! `PHISCOPE_SEEDS=2000` makes a long run, and `--nocapture` shows how much each test has checked.

mod arithmetic;
mod by_paths;
mod code_motion;
mod loops;
mod orders;
mod random_bril;
mod random_c;
mod random_ir;
mod random_runs;
mod random_tac;
mod runs;
mod sccp;
mod searches;
mod sets;
mod textbook;

use std::ops::Range;
use std::rc::Rc;

use phiscope_dataflow::{Analysis, Flow, Procedure};
use phiscope_llvm::{Module, print_function};
use phiscope_trace::{Pipeline, Trace};

const ALL_PASSES: &str = "mem2reg,instsimplify,jump-threading,simplifycfg";

fn seeds(usual: u64) -> Range<u64> {
    0..std::env::var("PHISCOPE_SEEDS").map_or(usual, |text| text.parse().unwrap())
}

fn pick<T: Copy>(random: &mut fastrand::Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

#[derive(Clone, Copy, Debug)]
enum Language {
    Tac,
    C,
    Bril,
    Llvm,
}

/// A program whose function `f` is analysed.
struct Program {
    source: String,
    module: Module,
    lowered: Option<phiscope_ir::Lowered>,
}

impl Program {
    fn read(language: Language, source: &str) -> Program {
        let lowered = match language {
            Language::Tac => Some(phiscope_tac::lower(source).map_err(|error| error.to_string())),
            Language::Bril => Some(phiscope_bril::lower(source).map_err(|error| error.to_string())),
            Language::C => {
                Some(phiscope_c::lower(source, &Default::default()).map_err(|it| it.to_string()))
            }
            Language::Llvm => None,
        };
        let lowered = lowered.transpose().unwrap_or_else(|error| panic!("{error}\n{source}"));
        let text = lowered.as_ref().map_or(source, |lowered| &lowered.text);
        let module = phiscope_llvm::read(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        Program { source: source.into(), module, lowered }
    }

    fn random(language: Language, seed: u64) -> Program {
        let source = match language {
            Language::Tac => random_tac::program(seed, random_tac::Style::Numbers).to_string(),
            Language::C => random_c::program(seed),
            Language::Bril => random_bril::program(seed),
            Language::Llvm => random_ir::program(seed),
        };
        Program::read(language, &source)
    }

    fn after(&self, passes: &str) -> Rc<Procedure> {
        let index = self.module.find("f").unwrap();
        let mut func =
            self.module.function(index).unwrap_or_else(|error| panic!("{error}\n{}", self.source));
        if let Some(lowered) = &self.lowered {
            func.link_to_source(&lowered.functions[index]);
        }
        let mut trace = Trace::record(func, &Pipeline::parse(passes).unwrap());
        trace.seek(trace.steps().len());
        Rc::new(Procedure::new(trace.named_function(), false))
    }

    /// For the message of a failure.
    fn beside(&self, procedure: &Procedure) -> String {
        format!("{}\n{}", self.source, print_function(&procedure.func))
    }
}

/// Random programs in each language, in and out of SSA form.
fn for_random_procedures(usual: u64, mut check: impl FnMut(&Program, Rc<Procedure>)) {
    for seed in seeds(usual) {
        let graph = random_tac::program(seed, random_tac::Style::Expressions).to_string();
        let languages = [Language::Tac, Language::C, Language::Bril, Language::Llvm];
        let programs = languages.map(|language| Program::random(language, seed));
        for program in programs.iter().chain([&Program::read(Language::Tac, &graph)]) {
            check(program, program.after(if seed % 2 == 0 { "" } else { "mem2reg" }));
        }
    }
}

fn flow(analysis: &str, procedure: &Rc<Procedure>) -> Flow {
    Flow::new(Analysis::named(analysis).unwrap(), procedure.clone())
}
