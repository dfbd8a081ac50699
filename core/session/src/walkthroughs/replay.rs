//! Replays a pass, for the walkthroughs that show its own steps among their moves.

use std::ops::Range;

use phiscope_analysis::Analyses;
use phiscope_rules::{Finding, Options, Search};
use phiscope_trace::{Step, Trace};

/// Goes to the start of the pass that made the last step, and gives the indices of its steps.
pub(super) fn rewind(trace: &mut Trace) -> Option<Range<usize>> {
    let step = trace.position() - 1;
    let steps = trace.passes().into_iter().find(|steps| steps.contains(&step))?;
    trace.seek(steps.start);
    Some(steps)
}

/// Makes `step` again, on the walkthrough's copy of the function.
pub(super) fn repeat(moves: &mut Trace, step: &Step, analyses: &Analyses) -> Option<()> {
    let (matched, options) = (step.matched()?, Options::default());
    let search = Search::new(moves.function(), &options, &matched.state, analyses).quietly();
    let Finding::Match { rewrite, .. } = matched.rule.find(search, matched.site) else {
        return None;
    };
    let explanation = rewrite.explain(moves.function());
    moves.narrate(step.pass, step.heading(), |edit| {
        rewrite.apply(edit);
        explanation
    });
    Some(())
}
