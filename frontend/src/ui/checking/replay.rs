//! Plays a run on the graph, and sets its outcome beside that of the version that it is compared with.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use phiscope_judge::{BadInput, Progress};
use phiscope_scene::tour::{Move, Tour};
use phiscope_scene::{Part, Selection, Show, Tone};
use phiscope_session::checking::Run;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::cursor::{Cursor, END, Nudge};
use super::memory::memory;
use super::narration::narrate;
use crate::state::tools::Overlay;
use crate::ui::controls::{Icon, IconButton, with_quotes};
use crate::ui::keys;
use crate::ui::panels::{Answered, PanelContext, use_overlay};

/// At the usual pace: how long the marker takes to the next row and along an edge, and then rests.
const ROW_MS: f64 = 160.0;
const EDGE_MS: f64 = 650.0;
const REST_MS: f64 = 380.0;

/// A replay starts at most this many moves before the place where the two runs part.
const RUN_UP: usize = 10;

/// Of the output and the external calls, only the last are shown.
const MAX_BYTES: usize = 4000;
const MAX_EFFECTS: usize = 20;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub panel: PanelContext,
    pub answer: Answered<Result<Vec<Run>, BadInput>>,
    /// The input is a counterexample, which plays by itself.
    pub is_replay: bool,
}

#[component]
pub fn Replay(Props { panel, answer, is_replay }: &Props) -> Html {
    let state = use_reducer_eq(Cursor::default);
    let nudge = Callback::from({
        let state = state.dispatcher();
        move |nudge| state.dispatch(nudge)
    });
    let set = nudge.reform(Nudge::To);
    let cursor = *state;
    let runs = answer.fresh().and_then(|it| it.as_deref().ok()).unwrap_or_default();
    let run = if cursor.shows_original { runs.first() } else { runs.last() };
    let parting = run.and_then(|run| run.report.parting.as_ref());
    let stop = parting.map_or(END, |parting| parting.made);
    use_effect_with((answer.fresh().map(Rc::as_ptr), *is_replay), {
        let set = set.clone();
        let last = runs.last().and_then(|run| run.report.parting.as_ref());
        let made = last.map_or(0, |parting| parting.made.saturating_sub(RUN_UP));
        move |&(_, is_replay)| {
            let playing = Cursor { made, is_playing: true, ..Cursor::default() };
            set.emit(if is_replay {
                playing
            } else {
                Cursor { is_playing: false, ..cursor.for_other_run() }
            });
        }
    });

    let tour = run.map(|run| tour(run, cursor, panel.speed));
    let count = run.map_or(0, |run| run.moves.len());
    let pause = tour.as_ref().map(|it| it.milliseconds + (REST_MS / panel.speed) as u32);
    use_effect_with((cursor, count, pause.filter(|_| panel.is_shown)), {
        move |&(cursor, count, pause)| {
            let driver = pause.map(|pause| drive(cursor, [stop, count], pause, nudge));
            move || drop(driver)
        }
    });
    let overlay = run.map(|run| Overlay {
        show: run.scene.clone().map(Show::Rest),
        caption: Some(caption(run, runs.len() > 1, cursor.made == END).into()),
        focus: tour.as_ref().and_then(|tour| match tour.last() {
            Some(last) => last.part(),
            None => {
                Some(Part::Block(run.scene.as_ref().unwrap_or(panel.scene()).blocks.first()?.id))
            }
        }),
        tour: tour.clone(),
        annotations: (parting.filter(|_| cursor.made >= stop).and_then(|parting| parting.inst))
            .map(|inst| Part::Row(inst.as_u32()).labelled(Tone::Bad, "differs"))
            .into_iter()
            .collect(),
        ..Overlay::default()
    });
    use_overlay(panel, overlay.unwrap_or_default());

    answer.view(|answer| match answer.as_deref() {
        Err(BadInput { message, .. }) => {
            html! { <p class="complaint" role="alert">{ "Cannot run: " }{ message }</p> }
        }
        Ok(runs) => {
            let side = if cursor.shows_original { 0 } else { runs.len() - 1 };
            let (run, tour) = (&runs[side], self::tour(&runs[side], cursor, panel.speed));
            let outcome = |(index, run): (usize, &Run)| {
                let mut there = Cursor { shows_original: index + 1 < runs.len(), ..cursor.for_other_run() };
                if let Some(parting) = &run.report.parting {
                    there = there.at(parting.made, run.moves.len());
                }
                let onclick = set.reform(move |_| there);
                outcome(run, index == side, onclick)
            };
            // Playing is too quick to listen to.
            let last = tour.last().filter(|_| !cursor.is_playing);
            let words = last.and_then(|it| narrate(it, run.scene.as_ref().unwrap_or(panel.scene())));
            html! {
                <>
                    if let Some(parting) = &run.report.parting {
                        <p class="broken-note parting">{ with_quotes(&parting.sentence) }</p>
                    }
                    { controls(cursor, run, &set) }
                    <p class="unseen" aria-live="polite" aria-atomic="true">{ words.unwrap_or_default() }</p>
                    <div class="outcomes">{ for runs.iter().enumerate().map(outcome) }</div>
                    if run.report.ran_out_of_input {
                        <p class="hint">{ "The program read to the end of its standard input." }</p>
                    }
                    { memory(&run.report.memory) }
                    { printed(run, run.report.progress[tour.made], *is_replay) }
                    { run_to(panel, run, &tour, set.reform(move |(made, count)| cursor.at(made, count))) }
                </>
            }
        }
    })
}

fn tour(run: &Run, cursor: Cursor, speed: f64) -> Tour {
    let made = cursor.made.min(run.moves.len());
    let milliseconds = match run.moves[..made].last().filter(|_| cursor.has_stepped) {
        None => 0.0,
        Some(Move::Took { .. }) => EDGE_MS,
        Some(_) => ROW_MS,
    };
    Tour { moves: run.moves.clone(), made, milliseconds: (milliseconds / speed) as u32 }
}

/// Moves the cursor on by the keys and, while it is playing, after `pause` milliseconds. Playing
/// ends at `stop`.
fn drive(
    cursor: Cursor,
    [stop, count]: [usize; 2],
    pause: u32,
    nudge: Callback<Nudge>,
) -> impl Sized {
    let timer = cursor.is_playing.then(|| {
        let (next, set) = (cursor.by(1, count), nudge.reform(Nudge::To));
        Timeout::new(pause, move || {
            set.emit(Cursor { is_playing: ![END, stop].contains(&next.made), ..next })
        })
    });
    let keys = EventListener::new(&window(), "keydown", move |event| {
        match event.dyn_ref().and_then(keys::unclaimed).as_deref() {
            Some(".") => nudge.emit(Nudge::By { moves: 1, count }),
            Some(",") => nudge.emit(Nudge::By { moves: -1, count }),
            _ => {}
        }
    });
    (timer, keys)
}

fn caption(run: &Run, is_compared: bool, is_over: bool) -> String {
    let label = if is_compared { &run.report.label } else { "Running" };
    let colon = if run.report.arguments.is_empty() { "" } else { ": " };
    let ending = if is_over { format!(" → {}", run.report.ending) } else { String::new() };
    format!("{label}{colon}{}{ending}", run.report.arguments.join(", "))
}

fn instructions(count: u64) -> String {
    format!("{count} instruction{}", if count == 1 { "" } else { "s" })
}

fn outcome(run: &Run, is_shown: bool, onclick: Callback<MouseEvent>) -> Html {
    let output =
        String::from_utf8_lossy(&run.report.output[..run.report.output.len().min(MAX_BYTES)]);
    let mut lines = output.trim().lines();
    let first_line = lines.next().map(|it| format!("{it}{}", lines.next().map_or("", |_| " …")));
    html! {
        <button class={classes!("outcome", run.report.is_faulty.then_some("faulty"))} aria-pressed={is_shown.to_string()} {onclick}>
            <small>{ &run.report.label }</small>
            <strong>{ &run.report.ending }</strong>
            if let Some(line) = first_line {
                <small class="prints">{ "prints " }<code>{ line }</code></small>
            }
            <small>{ instructions(run.report.progress[run.moves.len()].executed) }</small>
        </button>
    }
}

fn controls(cursor: Cursor, run: &Run, set: &Callback<Cursor>) -> Html {
    let count = run.moves.len();
    let made = cursor.made.min(count);
    let to = |cursor: Cursor| set.reform(move |_: MouseEvent| cursor);
    let seek = set.reform(move |event: InputEvent| {
        let made = event.target_unchecked_into::<HtmlInputElement>().value_as_number();
        cursor.at((made * count as f64).round() as usize, count)
    });
    // By itself the slider would go a hundredth of the way, which may be less than one move.
    let moved = set.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let by = match keys::plain(&event).as_deref() {
            Some("ArrowRight" | "ArrowUp") => 1,
            Some("ArrowLeft" | "ArrowDown") => -1,
            _ => return,
        };
        event.prevent_default();
        moved.emit(cursor.by(by, count));
    };
    let (at_start, at_end) = (made == 0, made == count);
    let first = if at_end { cursor.at(0, count) } else { cursor.by(1, count) };
    let (icon, label, toggled) = match cursor.is_playing {
        true => (Icon::Pause, "Pause the run", Cursor { is_playing: false, ..cursor }),
        false => (Icon::Play, "Play the run", Cursor { is_playing: first.made != END, ..first }),
    };
    let share = made as f64 / count.max(1) as f64;
    html! {
        <div class="run-controls">
            <IconButton icon={Icon::First} label="Rewind the run" disabled={at_start} onclick={to(cursor.at(0, count))} />
            <IconButton icon={Icon::Previous} label="Move back" disabled={at_start} onclick={to(cursor.by(-1, count))} />
            <button class="action main" aria-label={label} onclick={to(toggled)}>
                { icon }{ if cursor.is_playing { "Pause" } else { "Run" } }
            </button>
            <IconButton icon={Icon::Next} label="Move on" disabled={at_end} onclick={to(cursor.by(1, count))} />
            <IconButton icon={Icon::Last} label="Finish the run" disabled={at_end} onclick={to(cursor.at(count, count))} />
            <input
                type="range"
                aria-label="Place in the run"
                aria-valuetext={instructions(run.report.progress[made].executed)}
                max="1"
                step="any"
                value={share.to_string()}
                oninput={seek}
                {onkeydown}
            />
        </div>
    }
}

/// `go` is given a number of moves, and the number that there are.
fn run_to(panel: &PanelContext, run: &Run, tour: &Tour, go: Callback<(usize, usize)>) -> Html {
    let scene = run.scene.as_ref().unwrap_or(panel.scene());
    let selected = panel.selection.map(|it| Selection::of_block(it.block));
    let Some((block, name)) = selected.and_then(|it| Some((it.block, it.label(scene)?))) else {
        return html! {
            <p class="hint">
                <kbd>{ "," }</kbd>{ " " }<kbd>{ "." }</kbd>{ " move. Click a block to run to it." }
            </p>
        };
    };
    let count = tour.moves.len();
    match tour.next_visit(block) {
        Some(made) => html! {
            <div class="actions">
                <button class="action" onclick={go.reform(move |_| (made, count))}>{ format!("Run to {name}") }</button>
            </div>
        },
        None if tour.moves.iter().any(|it| matches!(it, Move::Skipped { .. })) => {
            html! { <p class="hint">{ "No later visit to " }<code>{ name }</code>{ " was kept." }</p> }
        }
        None => {
            html! { <p class="hint">{ "The rest of the run does not enter " }<code>{ name }</code>{ "." }</p> }
        }
    }
}

fn printed(run: &Run, Progress { printed, effects, .. }: Progress, is_replay: bool) -> Html {
    let output =
        String::from_utf8_lossy(&run.report.output[printed.saturating_sub(MAX_BYTES)..printed]);
    let calls = run.report.effects[effects.saturating_sub(MAX_EFFECTS)..effects].join("\n");
    let skips = run.moves.iter().position(|it| matches!(it, Move::Skipped { .. }));
    html! {
        <>
            if !run.report.output.is_empty() {
                <h3 class="label">{ if printed > MAX_BYTES { "The end of the output" } else { "Output" } }</h3>
                <pre class="printed" tabindex="0" role="group" aria-label="Output">{ output.into_owned() }</pre>
            }
            if !run.report.effects.is_empty() {
                <h3 class="label">{ if is_replay { "Calls" } else { "Calls with no body, which do nothing and give 0" } }</h3>
                <pre class="printed" tabindex="0" role="group" aria-label="Calls">{ calls }</pre>
            }
            if let Some(kept) = skips {
                <p class="hint">{ format!("After {kept} moves, the marker skips to the end.") }</p>
            }
            if run.report.made_choices {
                <p class="hint">{ "An undef or frozen value can be any value, so this is only one of the \
                     possible runs." }</p>
            }
        </>
    }
}
