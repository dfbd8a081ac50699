//! What each command does.

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use phiscope_dataflow::Order;
use phiscope_ir::Function;
use phiscope_link::{
    Language, Link, Notation, Place, Program, Settings, StepName, WalkthroughPlace,
};
use phiscope_llvm::{bare_name, print_block};
use phiscope_scene::{Stage, export};
use phiscope_session::questions::{Figures, Overlay, WalkthroughAt};
use phiscope_session::walkthroughs::Walkthrough;
use phiscope_trace::{Entity, Knob, PASSES, Step, Trace, place_name, why_not};
use serde::Serialize;

use crate::args::{Command, Drawing, Format, OverlayArgs, States};
use crate::input::{Input, mention, unfinished};
use crate::output::Output;

/// In all the states of one drawing. An animation of this many takes about 200 MB.
const MAX_INSTRUCTIONS_HELD: usize = 200_000;

pub fn opt(input: &mut Input, output: &mut Output) -> Result<()> {
    if input.chosen.is_empty() {
        input.remarks.push(input.no_function().to_owned());
    }
    for index in input.chosen.clone() {
        let mut func = input.function(index)?;
        input.pipeline.run(&mut func).map_err(|error| unfinished(&func, error))?;
        input.module.put_back(index, &func);
    }
    // With -f the other functions are printed as they are, and may still need what they call.
    if input.chosen.len() == input.module.functions().len() {
        input.module.delete(input.pipeline.deleted_functions(&input.callees));
    }
    output.write(&input.module.print().map_err(|error| input.locate(error))?)
}

/// Steps are printed as they are made, and none is kept.
pub fn steps(input: &mut Input, json: bool, output: &mut Output) -> Result<()> {
    input.require_function()?;
    for index in input.chosen.clone() {
        let mut func = input.function(index)?;
        let name = mention(&func);
        let mut print = |func: &Function, step: &Step| {
            if json {
                output.write(&step_as_json(input, index, func, step)?)
            } else {
                output
                    .write(&[&name, "  ", step.id(), "  ", &step.reason.text(func), "\n"].concat())
            }
        };
        if let Some(lowering) = input.lowering(index) {
            let mut trace = Trace::of_lowering(func, lowering, &input.pipeline);
            for step in 0..trace.steps().len() {
                trace.seek(step + 1);
                print(trace.function(), &trace.steps()[step])?;
            }
            func = trace.into_function();
        }
        let mut printed = Ok(());
        let finished = input.pipeline.run_explained(&mut func, &mut |func, step| {
            if printed.is_ok() {
                printed = print(func, &step);
            }
        });
        printed?;
        finished.map_err(|error| unfinished(&func, error))?;
        if json {
            input.module.put_back(index, &func);
        }
    }
    Ok(())
}

#[derive(Serialize)]
pub struct StepLine<'a> {
    pub function: &'a str,
    pub pass: &'a str,
    pub rule: &'a str,
    pub why: String,
    pub ir: String,
    /// What somebody else's pass printed.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub output: &'a str,
}

fn step_as_json(input: &Input, index: usize, func: &Function, step: &Step) -> Result<String> {
    let line = StepLine {
        function: &bare_name(&func.context, func.name),
        pass: step.pass,
        rule: step.id(),
        why: step.reason.text(func),
        ir: input.module.print_with(index, func).map_err(|error| input.locate(error))?,
        output: "",
    };
    Ok(serde_json::to_string(&line)? + "\n")
}

pub fn why(input: &mut Input, at: Option<&str>, json: bool, output: &mut Output) -> Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        function: &'a str,
        block: &'a str,
        rule: &'a str,
        why: &'a str,
        /// A pipeline under which nothing stops the rule.
        #[serde(skip_serializing_if = "Option::is_none")]
        fix: Option<String>,
    }
    input.require_function()?;
    let mut is_found = false;
    for index in input.chosen.clone() {
        let mut func = input.function(index)?;
        input.pipeline.run(&mut func).map_err(|error| unfinished(&func, error))?;
        let about = at.and_then(|name| entity_named(&func, name));
        if at.is_some() && about.is_none() {
            continue;
        }
        is_found = true;
        for miss in why_not(&func, &input.pipeline, None, about) {
            let (block, rule) = (miss.site.block(&func), miss.rule.id);
            let why =
                miss.obstacles.iter().map(|it| it.text(&func) + ".").collect::<Vec<_>>().join(" ");
            let fix = miss.fix.map(|fix| fix.pipeline.to_string());
            output.write(&if json {
                let function = &bare_name(&func.context, func.name);
                let block = &bare_name(&func.context, func.block_name(block));
                serde_json::to_string(&Line { function, block, rule, why: &why, fix })? + "\n"
            } else {
                let advice = fix.map(|fix| format!(" Try -p '{fix}'.")).unwrap_or_default();
                format!(
                    "{}  {}  {rule}  {why}{advice}\n",
                    mention(&func),
                    print_block(&func, block)
                )
            })?;
        }
    }
    match at {
        Some(name) if !is_found => bail!("there is no block or value {name} after the passes"),
        _ => Ok(()),
    }
}

/// `name` may have its `%` or not.
fn entity_named(func: &Function, name: &str) -> Option<Entity> {
    let is_named = |own| bare_name(&func.context, own) == name.strip_prefix('%').unwrap_or(name);
    let block = func.blocks().find(|&block| is_named(func.block_name(block)));
    let mut insts = func.blocks().flat_map(|block| func.insts(block));
    block
        .map(Entity::from)
        .or_else(|| insts.find(|&inst| is_named(func[inst].name)).map(Entity::from))
}

/// Each line is a pipeline that does the same as the pass's bare name.
pub fn passes(output: &mut Output) -> Result<()> {
    let setting = |knob: &Knob| match (knob.is_switch, knob.default) {
        (true, 0) => format!("no-{}", knob.id),
        (true, _) => knob.id.to_owned(),
        (false, value) => format!("{}={value}", knob.id),
    };
    for pass in PASSES {
        let settings: Vec<String> = pass.knobs().into_iter().map(setting).collect();
        output.write(&match &settings[..] {
            [] => format!("{}\n", pass.name),
            _ => format!("{}<{}>\n", pass.name, settings.join(";")),
        })?;
    }
    output.flush()
}

/// What to say when `command` had nothing to list.
pub fn why_silent(command: &Command, input: &Input) -> Option<String> {
    let subject = match input.chosen.len() {
        1 => format!("@{}", input.module.outline(input.chosen.start).name),
        count => format!("any of the {count} functions"),
    };
    Some(match command {
        Command::Steps { .. } => format!(
            "The passes do not change {subject}, so there are no steps. `phiscope why` lists the \
             rules that almost apply."
        ),
        Command::Check { .. } => {
            format!("The passes do not change {subject}, so there is no step to check.")
        }
        Command::Why { .. } => {
            format!("No rule comes close to applying to {subject} after the passes.")
        }
        _ => return None,
    })
}

pub fn draw(
    mut trace: Trace,
    language: Language,
    is_bare_graph: bool,
    &Drawing { step: states, format, ref overlay, notation }: &Drawing,
    output: &mut Output,
) -> Result<()> {
    let format = match (format, output.extension()) {
        (Some(format), _) => format,
        (None, None) => Format::Svg,
        (None, Some(extension)) => match Format::from_str(extension, true) {
            Ok(format) => format,
            Err(_) => {
                bail!("there is no .{extension} format; give --format svg, dot, tikz or json")
            }
        },
    };
    let last = trace.steps().len();
    let settings = Settings::default().in_notation(notation).settled(language, is_bare_graph);
    let mut stage = Stage::with_settings(&mut trace, settings);
    let states = states.unwrap_or(States::After(last));
    if let States::After(step) = states {
        check_step(&trace, step)?;
        trace.seek(step);
    }
    let (overlay, states) = chosen_overlay(overlay, states, &mut trace)?;
    let name = mention(trace.function());
    let mut figures =
        Figures::new(&mut stage, &mut trace, overlay.as_ref()).map_err(|why| anyhow!(why))?;
    let last = figures.last();
    let numbers = match states {
        None => last..=last,
        Some(States::After(number)) if number <= last => number..=number,
        Some(States::After(number)) => bail!("there is no move {number}: the last move is {last}"),
        Some(States::All) => 0..=last,
    };
    // The other formats are written a state at a time, and need no limit.
    if matches!((states, format), (Some(States::All), Format::Svg | Format::Tikz)) {
        figures
            .refuse_long(MAX_INSTRUCTIONS_HELD)
            .map_err(|why| anyhow!("{name} is too long: {why}"))?;
        if format == Format::Svg {
            return output.write(&figures.animated_svg());
        }
    }
    let mut figures = numbers.map(|number| figures.figure(number));
    match format {
        Format::Svg => figures.try_for_each(|figure| output.write(&export::svg(figure))),
        Format::Dot => figures.try_for_each(|figure| output.write(&export::dot(figure))),
        Format::Json => figures.try_for_each(|figure| output.write(&export::json(figure))),
        Format::Tikz => output.write(&export::tikz(&figures.collect::<Vec<_>>())),
    }
}

/// The overlay, and which of its figures to draw. `trace` is at the step that `states` names.
fn chosen_overlay(
    OverlayArgs { overlay, block, moves, order }: &OverlayArgs,
    states: States,
    trace: &mut Trace,
) -> Result<(Option<Overlay>, Option<States>)> {
    let Some(id) = overlay.clone() else { return Ok((None, Some(states))) };
    if id != Place::WALKTHROUGH && moves.is_none() {
        let block = block.as_ref().map(|name| name.trim_start_matches('%').to_owned());
        if let (Some(name), States::After(step)) = (&block, states) {
            let func = trace.function();
            let is_named = |block| bare_name(&func.context, func.block_name(block)) == **name;
            ensure!(func.blocks().any(is_named), "there is no block %{name} at step {step}");
        }
        return Ok((Some(Overlay::Analysis { id, block, phi: None, why: None }), Some(states)));
    }
    ensure!(block.is_none(), "--block needs an analysis, and a walkthrough is not one");
    let States::After(step) = states else {
        bail!("a walkthrough belongs to one step. Give --step N, and --move all for every move")
    };
    let walkthrough = match &*id {
        Place::WALKTHROUGH => Walkthrough::offered(trace),
        _ => Some(
            Walkthrough::named(&id)
                .context("--move needs --overlay walkthrough, or a dataflow analysis")?,
        ),
    };
    if let Some(walkthrough) = walkthrough {
        let variant = order.map_or("", Order::word);
        ensure!(walkthrough.knows(variant), "--order needs a dataflow analysis");
        let place = WalkthroughPlace { variant: variant.into(), ..walkthrough.start() };
        return Ok((Some(Overlay::Walkthrough(WalkthroughAt { place, why: None })), *moves));
    }
    let first = (0..=trace.steps().len()).find(|&step| {
        trace.seek(step);
        Walkthrough::offered(trace).is_some()
    });
    match first {
        Some(first) => bail!("step {step} has no walkthrough. The first that has one is {first}"),
        None => bail!("no step of this pipeline has a walkthrough. Try -p mem2reg"),
    }
}

pub fn link(
    input: &mut Input,
    step: usize,
    base: &str,
    notation: Option<Notation>,
    output: &mut Output,
) -> Result<()> {
    let trace = input.trace()?;
    check_step(&trace, step)?;
    let (func, steps) = (trace.function(), &trace.steps()[..step]);
    let places: Vec<String> = steps.iter().map(|step| place_name(func, step)).collect();
    let names: Vec<_> = steps.iter().zip(&places).map(|(step, at)| (step.id(), &**at)).collect();
    let text = match &input.source {
        Some(source) if let Some(header) = &source.header => {
            bail!(
                "a link holds only one file, so it cannot include {header}. Paste that header \
                   into the source"
            )
        }
        Some(source) => source.text.clone(),
        None => input.module.text().to_owned(),
    };
    let step = StepName::of(step, &names).unwrap_or(StepName::START);
    let settings = Settings::default().in_notation(notation);
    let place = Place { step: Some(step), settings, ..Place::default() };
    let link = Link {
        program: Program { text, language: input.language },
        recipe: input.recipe.clone().on(bare_name(&func.context, func.name)),
        place,
        lesson: None,
    };
    output.write(&(link.to_url(base)? + "\n"))
}

fn check_step(trace: &Trace, step: usize) -> Result<()> {
    let name = mention(trace.function());
    match trace.steps().len() {
        count if step <= count => Ok(()),
        0 => bail!("there is no step {step}: {name} has no steps. -p names the passes to run"),
        count => bail!("there is no step {step}: the last step of {name} is {count}"),
    }
}
