//! Standalone SVG: one scene, or a whole trace that plays with no script.

use std::borrow::Cow;
use std::rc::Rc;

use crate::animation::{Animation, Motion};
use crate::geometry::Rect;
use crate::metrics::visible;
use crate::picture::{self, Detail, Element, Node};
use crate::scene::{Scene, Transition};

/// The seconds that each step plays, and that each state is then held.
const PLAY: f64 = 1.8;
const HOLD: f64 = 1.2;
/// The frames taken of each step. The viewer interpolates between them.
const SAMPLES: u32 = 20;

pub fn svg(scene: &Rc<Scene>) -> String {
    let mut body = String::new();
    write(&mut body, &[&at_rest(scene)], &Timing::default());
    document(&scene.function, scene.bounds, &body)
}

/// What is in `area`, for an HTML file that holds [`svg_stylesheet`] once for all its pictures.
pub fn inline_svg(scene: &Rc<Scene>, area: Rect, scale: f64) -> String {
    let animation = Animation::still(scene);
    let picture =
        picture::draw(&animation.frame(1.0, Motion::Full, Some(area)), Detail::Everything);
    let mut body = String::new();
    write(&mut body, &[&picture.into()], &Timing::default());
    format!("{}{body}</svg>\n", opening(&scene.function, area, scale))
}

pub fn svg_stylesheet() -> String {
    // A name may hold a run of spaces.
    picture::standalone_stylesheet() + ".cfg text, .cfg tspan { white-space: pre; }\n"
}

/// Plays the steps from `first` on, over and over. A viewer without animation shows `first`.
pub fn animated_svg(first: &Rc<Scene>, steps: &[Transition]) -> String {
    let total = HOLD + steps.len() as f64 * (PLAY + HOLD);
    let mut body = String::new();
    // Each shot is a picture that shows for a while, and may move meanwhile.
    let mut shoot = |pictures: &[Node], start: f64, seconds: f64| {
        let timing =
            Timing { start: start / total, end: ((start + seconds) / total).min(1.0), total };
        let display = if start == 0.0 { "inline" } else { "none" };
        body += &format!(
            "<g display=\"{display}\"><animate attributeName=\"display\" values=\"none;inline;none\" \
             keyTimes=\"0;{:.7};{:.7}\" calcMode=\"discrete\" {}/>",
            timing.start,
            timing.end,
            timing.repeat(),
        );
        write(&mut body, &pictures.iter().collect::<Vec<_>>(), &timing);
        body += "</g>\n";
    };
    shoot(&[at_rest(first)], 0.0, HOLD);
    for (index, step) in steps.iter().enumerate() {
        let animation = Animation::new(step);
        // Just inside the step, every frame has the same shape.
        let time = |sample: u32| (f64::from(sample) / f64::from(SAMPLES)).clamp(0.001, 0.999);
        let frames: Vec<Node> =
            (0..=SAMPLES).map(|sample| drawn(&animation, time(sample))).collect();
        let start = HOLD + index as f64 * (PLAY + HOLD);
        shoot(&frames, start, PLAY + HOLD);
    }
    let bounds = steps.iter().map(|step| step.after.bounds).fold(first.bounds, Rect::union);
    document(&first.function, bounds, &body)
}

fn at_rest(scene: &Rc<Scene>) -> Node {
    drawn(&Animation::still(scene), 1.0)
}

fn drawn(animation: &Animation, time: f64) -> Node {
    picture::draw(&animation.frame(time, Motion::Full, None), Detail::Everything).into()
}

fn document(function: &str, bounds: Rect, body: &str) -> String {
    let Rect { x, y, width, height } = bounds;
    format!(
        "{}<style>\n{}</style>\n\
         <rect class=\"body\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"/>\n{body}</svg>\n",
        opening(function, bounds, 1.0),
        svg_stylesheet(),
    )
}

fn opening(function: &str, Rect { x, y, width, height }: Rect, scale: f64) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"cfg\" width=\"{}\" height=\"{}\" \
         viewBox=\"{x} {y} {width} {height}\">\n<title>The control-flow graph of @{}</title>\n",
        (width * scale).ceil(),
        (height * scale).ceil(),
        escaped(function),
    )
}

fn escaped(text: &str) -> Cow<'_, str> {
    // A large graph has a million texts, and nearly all are numbers and plain names.
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !b"&<>\"".contains(&byte)) {
        return text.into();
    }
    visible(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .into()
}

/// When a shot shows, as shares of the `total` seconds.
#[derive(Default)]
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

/// Writes one node, given as it is in each frame. The tree is only a few elements deep.
fn write(out: &mut String, frames: &[&Node], timing: &Timing) {
    match frames[frames.len() - 1] {
        Node::Text(text) => *out += &escaped(text),
        Node::Row(row) => write_element(out, &[&picture::row_text(row)], timing),
        Node::Element(element) if frames.len() == 1 => write_element(out, &[element], timing),
        Node::Element(_) => {
            let elements = frames.iter().filter_map(|node| match node {
                Node::Element(element) => Some(element),
                _ => None,
            });
            write_element(out, &elements.collect::<Vec<_>>(), timing);
        }
    }
}

fn write_element<'a>(out: &mut String, frames: &[&'a Element], timing: &Timing) {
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
            write_element(out, &turns.iter().collect::<Vec<_>>(), timing);
        }
        return;
    }

    let is_still = frames.len() == 1;
    out.extend(["<", first.tag]);
    let mut animations = String::new();
    for (index, (name, value)) in first.attributes.iter().enumerate() {
        if !is_still && !name.starts_with("data-") {
            let value_in = |frame: &&'a Element| {
                Some(&*frame.attributes.get(index).filter(|it| it.0 == *name)?.1)
            };
            let values: Option<Vec<&str>> = frames.iter().map(value_in).collect();
            let changes = values.filter(|values| values.iter().any(|other| other != value));
            animations.extend(changes.map(|values| timing.animate(name, &values)));
        }
        if (*name, &**value) != ("opacity", "1") {
            out.extend([" ", name, "=\"", &escaped(value), "\""]);
        }
    }
    out.extend([">", &animations]);
    for (index, child) in first.children.iter().enumerate() {
        if is_still {
            write(out, &[child], timing);
        } else {
            write(out, &frames.iter().map(|it| &it.children[index]).collect::<Vec<_>>(), timing);
        }
    }
    out.extend(["</", first.tag, if first.key.is_some() { ">\n" } else { ">" }]);
}
