//! The controls of each kind of answer.

use phiscope_exercises::{FactChoice, Form, SetField, ShownNames};
use phiscope_link::{Answer, HandStep};
use phiscope_scene::{Annotation, BlockId, Part, Tone};
use phiscope_session::Piece;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use crate::ui::controls::{CodeBox, plain_sentence};

/// `answer` if it fits `form`, and else the form as it starts.
pub fn or_blank(form: &Form, answer: Option<Answer>) -> Answer {
    let blank = match form {
        Form::Blocks(_) => Answer::Blocks(Vec::new()),
        Form::Entries { .. } => Answer::Entries(Vec::new()),
        Form::Rule { .. } => Answer::Rule { rule: String::new(), place: String::new() },
        Form::Value(_) => Answer::Value(String::new()),
        Form::Sets { .. } => Answer::Sets(Vec::new()),
        Form::Function(text) => Answer::Function(text.clone()),
        Form::Steps(_) => Answer::Steps(Vec::new()),
        Form::Choice(_) => Answer::Choice(String::new()),
    };
    let fits = |it: &Answer| std::mem::discriminant(it) == std::mem::discriminant(&blank);
    answer.filter(fits).unwrap_or(blank)
}

/// Whether there is anything to mark. Picking no block or no fact is an answer.
pub fn is_filled_in(answer: &Answer) -> bool {
    match answer {
        Answer::Rule { rule, place } => !rule.is_empty() && !place.is_empty(),
        Answer::Value(text) | Answer::Choice(text) => !text.trim().is_empty(),
        Answer::Entries(entries) => !entries.is_empty(),
        Answer::Blocks(_) | Answer::Function(_) | Answer::Steps(_) | Answer::Sets(_) => true,
    }
}

/// The blocks that can be clicked in the graph, each with its name in an answer.
pub fn clickable(form: &Form) -> Vec<(BlockId, String)> {
    match form {
        Form::Blocks(blocks) => blocks.clone(),
        Form::Rule { places, .. } => {
            places.iter().filter_map(|(block, name)| Some(((*block)?, name.clone()))).collect()
        }
        _ => Vec::new(),
    }
}

/// `answer` after a click on the block `name`.
pub fn clicked(mut answer: Answer, name: &String) -> Answer {
    match &mut answer {
        Answer::Blocks(names) if names.contains(name) => names.retain(|it| it != name),
        Answer::Blocks(names) => names.push(name.clone()),
        Answer::Rule { place, .. } => place.clone_from(name),
        _ => {}
    }
    answer
}

pub fn picked_in_graph(form: &Form, answer: &Answer) -> impl Iterator<Item = Annotation> {
    let is_picked = move |(_, name): &(BlockId, String)| match answer {
        Answer::Blocks(names) => names.contains(name),
        Answer::Rule { place, .. } => place == name,
        _ => false,
    };
    let picked = clickable(form).into_iter().filter(is_picked);
    picked.map(|(block, _)| Part::Block(block).labelled(Tone::Info, "your pick"))
}

pub fn controls(
    form: &Form,
    names: &ShownNames,
    answer: &Answer,
    on_change: &Callback<Answer>,
) -> Html {
    match (form, answer) {
        (Form::Blocks(blocks), Answer::Blocks(picked)) => {
            let chip = |(_, name): &(BlockId, String)| {
                chip(
                    names.shown(name),
                    picked.contains(name),
                    clicked(answer.clone(), name),
                    on_change,
                )
            };
            html! {
                <>
                    <p class="hint">{ "Click them in the graph, or here." }</p>
                    <div class="chips">{ for blocks.iter().map(chip) }</div>
                </>
            }
        }
        (Form::Entries { preds, values }, Answer::Entries(entries)) => {
            let entry = |pred: &String| {
                let chosen = entries.iter().find(|it| it.0 == *pred).map_or("", |it| &it.1);
                let (others, from) = (entries.clone(), pred.clone());
                let on_choose = on_change.reform(move |value| {
                    let others = others.iter().filter(|it| it.0 != from).cloned();
                    Answer::Entries(others.chain([(from.clone(), value)]).collect())
                });
                let label = html! { <>{ "From " }<code>{ names.shown(pred) }</code></> };
                select(
                    label,
                    values.iter().map(|value| (value, names.shown(value))),
                    chosen,
                    &on_choose,
                )
            };
            preds.iter().map(entry).collect()
        }
        (Form::Rule { rules, places }, Answer::Rule { rule, place }) => {
            let (kept_rule, kept_place) = (rule.clone(), place.clone());
            let on_rule =
                on_change.reform(move |rule| Answer::Rule { rule, place: kept_place.clone() });
            let on_place =
                on_change.reform(move |place| Answer::Rule { rule: kept_rule.clone(), place });
            html! {
                <>
                    { select("Rule".into(), rules.iter().map(|(id, title)| (id, &**title)), rule, &on_rule) }
                    { select("Where".into(), places.iter().map(|(_, place)| (place, names.shown(place))), place, &on_place) }
                </>
            }
        }
        (Form::Value(label), Answer::Value(value)) => {
            let oninput = on_change.reform(|event: InputEvent| {
                Answer::Value(event.target_unchecked_into::<HtmlInputElement>().value())
            });
            html! {
                <label class="row">
                    <span>{ label }</span>
                    <input autocomplete="off" autocapitalize="off" spellcheck="false" value={value.clone()} {oninput} />
                </label>
            }
        }
        (Form::Sets { sets, facts }, Answer::Sets(given)) => {
            sets.iter().map(|set| set_of_facts(set, facts, given, on_change)).collect()
        }
        (Form::Function(_), Answer::Function(text)) => function(text, on_change),
        (Form::Steps(titles), Answer::Steps(steps)) => steps_by_hand(steps, titles, names),
        (Form::Choice(options), Answer::Choice(chosen)) => {
            let option = |(key, text): &(String, String)| {
                let answer = Answer::Choice(key.clone());
                html! {
                    <label class="option">
                        <input type="radio" name="option" checked={key == chosen} onchange={on_change.reform(move |_| answer.clone())} />
                        <span>{ plain_sentence(&Piece::split(text)) }</span>
                    </label>
                }
            };
            options.iter().map(option).collect()
        }
        _ => Html::default(),
    }
}

/// A click on it makes the answer `toggled`.
fn chip(name: &str, is_ticked: bool, toggled: Answer, on_change: &Callback<Answer>) -> Html {
    html! {
        <label class="chip">
            <input type="checkbox" checked={is_ticked} onchange={on_change.reform(move |_| toggled.clone())} />
            <code>{ name }</code>
        </label>
    }
}

fn set_of_facts(
    SetField { key, label, before }: &SetField,
    facts: &[FactChoice],
    given: &[(String, Vec<String>)],
    on_change: &Callback<Answer>,
) -> Html {
    let ticked = given.iter().find(|(set, _)| set == key).map_or(&[][..], |(_, ticked)| ticked);
    let chip = |fact: &FactChoice| {
        let is_ticked = ticked.contains(&fact.key);
        let (mut sets, mut toggled) = (given.to_vec(), ticked.to_vec());
        toggled.retain(|other| *other != fact.key);
        toggled.extend((!is_ticked).then(|| fact.key.clone()));
        sets.retain(|(set, _)| set != key);
        sets.push((key.clone(), toggled));
        chip(&fact.name, is_ticked, Answer::Sets(sets), on_change)
    };
    html! {
        <div class="set-field" role="group" aria-label={label.clone()}>
            <code>{ label }</code>
            if let Some(before) = before {
                <small>{ " was " }{ before }</small>
            }
            <div class="chips">{ for facts.iter().map(chip) }</div>
        </div>
    }
}

/// Each option is its value and its text.
fn select<'a>(
    label: Html,
    options: impl Iterator<Item = (&'a String, &'a str)>,
    chosen: &str,
    on_choose: &Callback<String>,
) -> Html {
    let onchange =
        on_choose.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    html! {
        <label class="row">
            <span>{ label }</span>
            <Select chosen={chosen.to_owned()} {onchange}>
                <option value="" disabled=true>{ "Choose…" }</option>
                for (value, text) in options {
                    <option value={value.clone()}>{ text }</option>
                }
            </Select>
        </label>
    }
}

#[derive(Properties, PartialEq)]
struct SelectProps {
    chosen: String,
    onchange: Callback<Event>,
    children: Html,
}

/// Once the user has chosen, a browser no longer heeds the `selected` attribute.
#[component]
fn Select(SelectProps { chosen, onchange, children }: &SelectProps) -> Html {
    let select = use_node_ref();
    use_effect_with((chosen.clone(), select.clone()), |(chosen, select)| {
        select.cast::<HtmlSelectElement>().inspect(|it| it.set_value(chosen));
    });
    html! { <select ref={select} {onchange}>{ children.clone() }</select> }
}

fn function(text: &str, on_change: &Callback<Answer>) -> Html {
    html! { <CodeBox label="Your function" text={text.to_owned()} on_edit={on_change.reform(Answer::Function)} /> }
}

fn steps_by_hand(steps: &[HandStep], titles: &[(String, String)], names: &ShownNames) -> Html {
    // A stored answer may name a rule that is no more.
    let title = |id: &String| titles.iter().find(|it| it.0 == *id).map_or(id, |it| &it.1).clone();
    html! {
        if steps.is_empty() {
            <p class="hint">{ "Pick each rewrite under " }<b>{ "By hand" }</b>{ ", and apply it." }</p>
        } else {
            <ol class="hand-steps">
                for HandStep { rule, place, .. } in steps {
                    <li>{ title(rule) }{ " " }<code>{ names.shown(place) }</code></li>
                }
            </ol>
        }
    }
}
