//! The `opt` command that does what a pipeline does.

use phiscope_ir::{Function, Origin};
use phiscope_rules::{InOpt, inline};

use super::settings::{spell, with_params};
use super::{Invocation, Pipeline};

/// Why LLVM has no command for a step.
pub type NoCommand = String;

impl Pipeline {
    /// The command that runs the pipeline up to and including pass `last` on `input.ll` or `input.c`.
    /// `opt` works a whole pass at a time, so it shows where that pass ends.
    /// `is_fragment` says that the input uses things which it does not declare.
    pub fn opt_command(
        &self,
        func: &Function,
        last: usize,
        is_fragment: bool,
    ) -> Result<String, NoCommand> {
        let invocations = &self.invocations[..self.invocations.len().min(last + 1)];
        let (mut passes, mut flags) = (Vec::new(), Vec::new());
        for invocation in invocations {
            match invocation.only {
                _ if let InOpt::No(why) = invocation.pass.in_opt => return Err(why.into()),
                Some(rule) if rule.is_retired() => {
                    return Err(format!("LLVM 22 no longer has {}.", rule.id));
                }
                Some(rule) => {
                    return Err(format!(
                        "opt cannot run {} without the rest of {}.",
                        rule.id, invocation.pass.name
                    ));
                }
                None if !invocation.options.rules_off().is_empty() => {
                    return Err("opt cannot switch single rules off.".into());
                }
                None => {}
            }
            let mut params = Vec::new();
            if let InOpt::With(param) = invocation.pass.in_opt {
                params.push(param.into());
            }
            for &(knob, value) in invocation.options.changed() {
                if invocation.pass.params.contains(&knob) {
                    params.push(spell(knob, value));
                    continue;
                }
                // Such a knob is a flag, which holds for the whole run.
                if invocations.iter().any(|other| {
                    other.pass.knobs().contains(&knob) && other.options.get(knob) != value
                }) {
                    return Err(format!(
                        "opt cannot give {} a different value in each pass.",
                        knob.id
                    ));
                }
                let flag = format!(" -{}={value}", knob.id);
                if !flags.contains(&flag) {
                    flags.push(flag);
                }
            }
            passes.push(with_params(invocation.pass.name, &params));
        }

        let mut module_passes = Vec::new();
        if func.has_attribute("optnone") {
            module_passes.push("forceattrs");
            flags.push(" -force-remove-attribute=optnone".into());
        }
        if let Some(invocation) =
            invocations.iter().find(|invocation| invocation.pass.in_opt == InOpt::ForCodeGeneration)
        {
            if func.context.triple.is_empty() {
                return Err(format!(
                    "opt runs {} only on a module that has a target triple.",
                    invocation.pass.name
                ));
            }
            module_passes.push("require<profile-summary>");
        }
        let passes = match module_passes.is_empty() && !invocations.iter().any(Invocation::inlines)
        {
            true => passes.join(","),
            false => module_passes
                .into_iter()
                .map(String::from)
                .chain(grouped(&passes))
                .collect::<Vec<_>>()
                .join(","),
        };
        let opt = format!("opt -S -passes='{passes}'{}", flags.concat());
        Ok(match func.block_origin(func.entry()) {
            // clang would lower the C to other IR.
            Some(Origin::Span(_)) => format!("phiscope opt input.c | {opt}"),
            // `opt` refuses a text with parts missing, so our export fills them in first.
            _ if is_fragment => format!("phiscope opt input.ll | {opt}"),
            _ => format!("{opt} input.ll"),
        })
    }
}

/// The passes in groups that each run on the whole module in turn. Without the groups, `opt` would
/// run the passes after `inline` on a callee before it inlines that.
fn grouped(passes: &[String]) -> impl Iterator<Item = String> {
    let inlines = |pass: &String| pass == inline::PASS.name;
    passes.chunk_by(move |pass, next| !inlines(pass) && !inlines(next)).map(move |group| {
        format!("{}({})", if inlines(&group[0]) { "cgscc" } else { "function" }, group.join(","))
    })
}
