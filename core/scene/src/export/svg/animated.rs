//! A whole trace as one SVG, which plays with no script.

use phiscope_trace::Trace;

use super::{CLOSING, preamble, write_end_tag, write_node, write_start_tag};
use crate::animation::{Animation, Motion};
use crate::geometry::Rect;
use crate::picture::{self, Detail, Element, Node};
use crate::stage::Stage;

/// The seconds that each step plays, and that each state is then held.
const PLAY: f64 = 1.8;
const HOLD: f64 = 1.2;
/// The frames taken of each step. The viewer interpolates between them.
const SAMPLES: u32 = 20;

/// Plays the steps over and over. A viewer without animation shows the state before them.
pub fn animated_svg(stage: &mut Stage, trace: &mut Trace) -> String {
    let first = &stage.scene(trace, 0);
    let steps: Vec<_> = (1..=trace.steps().len()).map(|it| stage.transition(trace, it)).collect();
    let total = HOLD + steps.len() as f64 * (PLAY + HOLD);
    let bounds = steps.iter().map(|step| step.after.bounds).fold(first.bounds, Rect::union);
    let mut out = preamble(&first.function, bounds);
    // Each shot is a picture that shows for a while, and may move meanwhile.
    let mut shoot = |pictures: &[Node], start: f64, seconds: f64| {
        let timing =
            Timing { start: start / total, end: ((start + seconds) / total).min(1.0), total };
        let display = if start == 0.0 { "inline" } else { "none" };
        out += &format!(
            "<g display=\"{display}\"><animate attributeName=\"display\" values=\"none;inline;none\" \
             keyTimes=\"0;{:.7};{:.7}\" calcMode=\"discrete\" {}/>",
            timing.start,
            timing.end,
            timing.repeat(),
        );
        write(&mut out, &pictures.iter().collect::<Vec<_>>(), &timing);
        out += "</g>\n";
    };
    shoot(&[drawn(&Animation::still(first), 1.0)], 0.0, HOLD);
    for (index, step) in steps.iter().enumerate() {
        let animation = Animation::new(step);
        // Just inside the step, every frame has the same shape.
        let time = |sample: u32| (f64::from(sample) / f64::from(SAMPLES)).clamp(0.001, 0.999);
        let frames: Vec<Node> =
            (0..=SAMPLES).map(|sample| drawn(&animation, time(sample))).collect();
        let start = HOLD + index as f64 * (PLAY + HOLD);
        shoot(&frames, start, PLAY + HOLD);
    }
    out + CLOSING
}

fn drawn(animation: &Animation, time: f64) -> Node {
    picture::draw(&animation.frame(time, Motion::Full, None), Detail::Everything).into()
}

/// When a shot shows, as shares of the `total` seconds.
struct Timing {
    start: f64,
    end: f64,
    total: f64,
}

impl Timing {
    fn repeat(&self) -> String {
        format!("dur=\"{:.1}s\" repeatCount=\"indefinite\"", self.total)
    }

    /// The element that takes an attribute through its value in each frame.
    fn animate(&self, attribute: &str, values: &[&str]) -> String {
        let last = values.len() - 1;
        let is_idle = |at: usize| {
            values[at.saturating_sub(1)] == values[at] && values[at] == values[last.min(at + 1)]
        };
        let time = |at: usize| self.start + PLAY / self.total * at as f64 / last as f64;
        let keys = (0..=last).filter(|&at| !is_idle(at)).map(|at| (time(at), values[at]));
        let keys = [(0.0, values[0])].into_iter().chain(keys).chain([(1.0, values[last])]);
        let (times, values): (Vec<_>, Vec<_>) =
            keys.map(|(time, value)| (format!("{time:.7}"), value)).unzip();
        let (times, values) = (times.join(";"), values.join(";"));
        let (tag, values) = match attribute {
            "transform" => (
                "animateTransform type=\"translate\"",
                values.replace("translate(", "").replace(')', ""),
            ),
            _ => ("animate", values),
        };
        format!(
            "<{tag} attributeName=\"{attribute}\" values=\"{values}\" keyTimes=\"{times}\" {}/>",
            self.repeat()
        )
    }
}

/// Writes one node, given as it is in each frame.
fn write(out: &mut String, frames: &[&Node], timing: &Timing) {
    match frames[frames.len() - 1] {
        Node::Element(_) if frames.len() > 1 => {
            let elements = frames.iter().filter_map(|node| match node {
                Node::Element(element) => Some(element),
                _ => None,
            });
            write_moving(out, &elements.collect::<Vec<_>>(), timing);
        }
        still => write_node(out, still),
    }
}

fn write_moving<'a>(out: &mut String, frames: &[&'a Element], timing: &Timing) {
    let (first, last) = (frames[0], frames[frames.len() - 1]);
    // Text cannot be animated, so a label that changes is written twice, and each shows in turn.
    let text = |element: &'a Element| {
        element.children.first().filter(|node| matches!(node, Node::Text(_)))
    };
    if text(first) != text(last) {
        for version in [first, last] {
            let in_turn = |&frame: &&'a Element| {
                let visibility = if text(frame) == text(version) { "visible" } else { "hidden" };
                Element { children: version.children.clone(), ..frame.clone() }
                    .with("visibility", visibility)
            };
            let turns: Vec<Element> = frames.iter().map(in_turn).collect();
            write_moving(out, &turns.iter().collect::<Vec<_>>(), timing);
        }
        return;
    }

    write_start_tag(out, first);
    for (index, (name, value)) in first.attributes.iter().enumerate() {
        let value_in =
            |frame: &&'a Element| Some(&*frame.attributes.get(index).filter(|it| it.0 == *name)?.1);
        let values: Option<Vec<&str>> = frames.iter().map(value_in).collect();
        if let Some(values) = values.filter(|values| values.iter().any(|other| other != value))
            && !name.starts_with("data-")
        {
            *out += &timing.animate(name, &values);
        }
    }
    for index in 0..first.children.len() {
        write(out, &frames.iter().map(|it| &it.children[index]).collect::<Vec<_>>(), timing);
    }
    write_end_tag(out, first);
}
