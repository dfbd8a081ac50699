//! The `phiscope` command: the page's core, with files and pipes around it.

mod args;
mod c;
mod check;
mod commands;
mod course;
mod files;
mod flow;
mod history;
mod imported;
mod imported_link;
mod input;
mod law;
mod log;
mod output;
mod run;
mod terminal;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use phiscope_link::{Language, Program};

use args::Command;
use history::History;
use input::{File, Input};
use output::Output;

/// Shows LLVM's passes at work, one rewrite at a time.
#[derive(Parser)]
#[command(name = "phiscope", version)]
enum Invocation {
    #[command(flatten)]
    OnProgram(Box<Command>),
    #[command(flatten)]
    OnLesson(course::Command),
    /// Print a line for each pass, with its options and thresholds at their defaults
    Passes,
}

fn main() -> ExitCode {
    let arguments = std::env::args_os().map(args::accept_opt_spelling);
    let invocation = match Invocation::try_parse_from(arguments) {
        Ok(invocation) => invocation,
        Err(usage) => {
            _ = usage.print();
            return if usage.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS };
        }
    };
    let mut notes = Vec::new();
    let outcome = match &invocation {
        Invocation::OnProgram(command) => run(command, &mut notes),
        Invocation::OnLesson(command) => {
            course::run(command, &mut notes).map(|()| ExitCode::SUCCESS)
        }
        Invocation::Passes => commands::passes(&mut Output::new(None)).map(|()| ExitCode::SUCCESS),
    };
    let status = match outcome {
        Ok(status) => status,
        // Whoever was reading, such as `head`, has had enough.
        Err(error) if is_closed_pipe(&error) => return ExitCode::SUCCESS,
        Err(error) => {
            tell(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    };
    notes.iter().for_each(|note| tell(&format!("note: {note}")));
    status
}

fn run(command: &Command, notes: &mut Vec<String>) -> Result<ExitCode> {
    let mut output = Output::new(command.common().output.as_deref());
    let mut link = |program| {
        let Command::Link { common, step, base, notation, .. } = command else { unreachable!() };
        let link = imported_link::link(program, common, *step, *notation, notes)?;
        output.write(&(link.to_url(base)? + "\n"))?;
        output.flush().map(|()| ExitCode::SUCCESS)
    };
    let is_link = matches!(command, Command::Link { .. });
    if let later @ [_, ..] = command.later_files() {
        if is_link {
            return link(imported_link::program_of_files(command.common(), later)?);
        }
        let history = History::of_files(command.common(), later);
        imported::run(command, std::iter::once(history), notes, &mut output)?;
        return output.flush().map(|()| ExitCode::SUCCESS);
    }
    let file = File::read(&command.common().file)?;
    let is_log = command.common().language.is_none() && phiscope_dumps::is_log(&file.text);
    if is_log && is_link {
        return link(Program { text: file.text, language: Language::Log });
    }
    if is_log && log::is_taken_by(command) {
        log::run(command, file, notes, &mut output)?;
        return output.flush().map(|()| ExitCode::SUCCESS);
    }
    if let Command::Steps { common, .. } = command {
        ensure!(
            common.passes.is_some() || common.law.is_some(),
            "steps needs --passes <PIPELINE>, a second file or a log. {} is not a log, because it \
             has no line such as `*** IR Dump After … ***`",
            file.label
        );
    }
    // A log that shows each function once is also a program.
    let label = file.label.clone();
    let mut input = Input::open(file, command)
        .map_err(|error| if is_log { error.context(log::refusal(&label)) } else { error })?;
    let mut status = ExitCode::SUCCESS;
    let done = match command {
        Command::Opt { .. } => commands::opt(&mut input, &mut output),
        Command::Steps { json, .. } => commands::steps(&mut input, *json, &mut output),
        Command::Why { json, at, .. } => {
            commands::why(&mut input, at.as_deref(), *json, &mut output)
        }
        Command::Check { json, .. } => check::check(&mut input, *json, &mut output),
        Command::Flow { flow, .. } => flow::flow(&mut input, flow, &mut output),
        Command::Diff { .. } => unreachable!("it always has a later file"),
        Command::Draw { drawing, .. } => input.trace().and_then(|trace| {
            commands::draw(trace, input.language, input.is_bare_graph(), drawing, &mut output)
        }),
        Command::Link { step, base, notation, .. } => {
            commands::link(&mut input, *step, base, *notation, &mut output)
        }
        Command::Run { common, fuel, arguments } => {
            run::run(&mut input, common, *fuel, arguments, &mut output).map(|own| status = own)
        }
    };
    if done.is_ok() && output.is_untouched() {
        input.remarks.extend(commands::why_silent(command, &input));
    }
    *notes = input.notes();
    done?;
    output.flush().map(|()| status)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

/// Unlike `eprintln!`, this does not panic when standard error is closed.
fn tell(message: &str) {
    _ = writeln!(io::stderr(), "{message}");
}
