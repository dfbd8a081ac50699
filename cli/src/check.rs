//! `phiscope check`: a verdict on each step, or on each pair such as `@src` and `@tgt`.

use std::collections::HashMap;

use anyhow::{Result, bail};
use phiscope_check::{Behaviour, Surroundings, Verdict, check_pair, check_step_given, pair_names};
use phiscope_exec::BufferTable;
use phiscope_ir::Function;
use phiscope_llvm::{bare_name, print_type};
use phiscope_trace::{Step, inlined_body};
use serde::Serialize;

use crate::input::{Input, mention, unfinished};
use crate::output::Output;

/// How many of a run's calls are listed.
const MAX_EFFECTS: usize = 30;

#[derive(Serialize)]
pub struct VerdictLine<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'a str>,
    pub verdict: &'a str,
    pub why: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounded_turns: Option<u32>,
}

pub fn check(input: &mut Input, json: bool, output: &mut Output) -> Result<()> {
    input.require_function()?;
    let fault = if input.recipe.pipeline.is_empty() {
        pairs(input, json, output)?
    } else {
        steps(input, json, output)?
    };
    let Some(fault) = fault else { return Ok(()) };
    bail!("{fault}")
}

/// Gives the complaint, if a verdict is `wrong`.
fn pairs(input: &Input, json: bool, output: &mut Output) -> Result<Option<String>> {
    let module = &*input.module;
    let indices: HashMap<String, usize> =
        module.functions().map(|it| (it.name, it.index)).collect();
    let mut pairs: Vec<[usize; 2]> = (input.chosen.clone())
        .filter_map(|index| pair_names(&module.outline(index).name))
        .filter_map(|[source, target]| Some([*indices.get(&source)?, *indices.get(&target)?]))
        .collect();
    pairs.sort_unstable();
    pairs.dedup();
    if pairs.is_empty() {
        bail!("there is nothing to check: define @src and @tgt, or name passes with -p");
    }

    let (surroundings, mut complaints) = (Surroundings::of(module), Vec::new());
    for &[source, target] in &pairs {
        let (source, target) = (input.function(source)?, input.function(target)?);
        let [old, new] = [&source, &target].map(mention);
        if source.signature.ty != target.signature.ty {
            let [was, now] =
                [&source, &target].map(|func| print_type(&func.context, func.signature.ty));
            complaints.push(format!(
                "{old} is `{was}` and {new} is `{now}`, so neither can replace the other"
            ));
            continue;
        }
        let verdict = check_pair(&source, &target, &surroundings);
        let needs_name = pairs.len() > 1 || old != "@src";
        output.write(&if json {
            as_json(
                needs_name.then_some(&*bare_name(&source.context, source.name)),
                None,
                &verdict,
            )?
        } else {
            let label = if needs_name { format!("{old}  ") } else { String::new() };
            let evidence = evidence(&verdict, [&old, &new]);
            format!("{}  {label}{}\n{evidence}", verdict.word(), verdict.sentence())
        })?;
        output.flush()?;
        if let Verdict::Wrong(_) = verdict {
            complaints.push(format!("{new} may not replace {old}"));
        }
    }
    Ok((!complaints.is_empty()).then(|| complaints.join("; ")))
}

fn steps(input: &Input, json: bool, output: &mut Output) -> Result<Option<String>> {
    let (surroundings, mut wrong) = (Surroundings::of(&*input.module), 0);
    for index in input.chosen.clone() {
        let mut func = input.function(index)?;
        let (mut before, name) = (func.clone(), mention(&func));
        let mut print = |after: &Function, step: Step| {
            // The pipeline has since chosen which version of each callee the step sees.
            before.callees.clone_from(&after.callees);
            let (inlined, rule) = (inlined_body(&before, &step), step.id());
            let verdict = check_step_given(&before, after, inlined.as_deref(), &surroundings);
            before = after.clone();
            wrong += usize::from(matches!(verdict, Verdict::Wrong(_)));
            output.write(&if json {
                as_json(Some(&bare_name(&after.context, after.name)), Some(rule), &verdict)?
            } else {
                let (word, sentence) = (verdict.word(), verdict.sentence());
                format!(
                    "{name}  {rule}  {word}  {sentence}\n{}",
                    evidence(&verdict, ["before", "after"])
                )
            })?;
            output.flush()
        };
        let mut printed = Ok(());
        let finished = input.pipeline.run_explained(&mut func, &mut |func, step| {
            if printed.is_ok() {
                printed = print(func, step);
            }
        });
        printed?;
        finished.map_err(|error| unfinished(&func, error))?;
    }
    Ok((wrong > 0).then(|| format!("{wrong} of the steps gave the verdict `wrong`")))
}

fn as_json(function: Option<&str>, rule: Option<&str>, verdict: &Verdict) -> Result<String> {
    let line = VerdictLine {
        function,
        pass: None,
        rule,
        verdict: verdict.word(),
        why: verdict.sentence(),
        bounded_turns: verdict.bound(),
    };
    Ok(serde_json::to_string(&line)? + "\n")
}

/// What each side did, if they differ.
pub fn evidence(verdict: &Verdict, labels: [&str; 2]) -> String {
    let Some(found) = verdict.example() else { return String::new() };
    let line = |(label, run): (&str, &Behaviour)| {
        let mut effects: String =
            run.effects.iter().take(MAX_EFFECTS).map(|it| format!("{it}; ")).collect();
        if run.effects.len() > MAX_EFFECTS {
            effects += &format!("{} more calls; ", run.effects.len() - MAX_EFFECTS);
        }
        format!("  {label}: {effects}{}\n", run.ending)
    };
    let runs: String = labels.into_iter().zip([&found.before, &found.after]).map(line).collect();
    runs + &BufferTable::text(&found.memory, "  ")
}
