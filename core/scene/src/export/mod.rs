//! Figures as files. A name stays text in each format, whatever characters it holds.

mod dot;
mod figure;
mod json;
mod shapes;
mod svg;
mod tikz;

use phiscope_trace::Trace;

pub use dot::dot;
pub use figure::{Figure, LegendLine};
pub use json::json;
pub use svg::{
    Shot, animated_figures, animated_svg, escaped_markup, inline_svg, svg, svg_stylesheet,
};
pub use tikz::{TEX_FONTS, escaped_tex, tikz};

/// A file of all of a trace's states holds each in full. The error is a message.
pub fn refuse_long(trace: &mut Trace, most_instructions: usize) -> Result<(), String> {
    let (steps, mut drawn) = (trace.steps().len(), 0);
    for state in 0..=steps {
        trace.seek(state);
        let func = trace.function();
        drawn += func.blocks().flat_map(|block| func.insts(block)).count();
        if drawn > most_instructions {
            return Err(format!(
                "its {steps} steps would draw more than the limit of {most_instructions} \
                 instructions in all. Take some passes out of the pipeline, or draw single steps"
            ));
        }
    }
    Ok(())
}
