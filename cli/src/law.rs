//! `--law`: the user's own law, which must pass its check before it runs.

use anyhow::{Context, Result, anyhow, ensure};
use phiscope_judge::check_law;
use phiscope_link::Recipe;
use phiscope_trace::Pipeline;
use phiscope_trace::own_law::{self, OwnLaw};

use crate::args::Common;
use crate::files::read_file;

/// The passes that `args` ask for, and the recipe that a link holds for them. A law is applied
/// last, unless the passes name `own-law`.
pub fn pipeline(args: &Common) -> Result<(Pipeline, Recipe)> {
    let mut recipe = Recipe::new(args.passes.clone().unwrap_or_default());
    let mut pipeline = Pipeline::parse(&recipe.pipeline).context("in the pipeline")?;
    let Some(path) = &args.law else { return Ok((pipeline, recipe)) };

    let (text, label) = (read_file(path)?, path.display());
    let law = OwnLaw::read(&text, true).map_err(|why| anyhow!("{label} is not a law: {why}"))?;
    let verdict = check_law(&text).with_context(|| format!("{label} cannot be checked"))?;
    ensure!(
        verdict.upholds_law(),
        "the law in {label} does not run, because it is not proved. {}",
        verdict.sentence
    );
    if !pipeline.has_pass(&own_law::PASS) {
        pipeline.append_pass(&own_law::PASS);
        recipe.pipeline = pipeline.to_string();
    }
    pipeline.set_law(law);
    Ok((pipeline, Recipe { law: Some(text), ..recipe }))
}
