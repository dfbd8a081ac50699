//! The Lessons menu.

use phiscope_lesson::{BUILT_IN, BuiltIn};
use yew::prelude::*;

use crate::state::course::{AuthorMsg, CourseMsg};
use crate::state::{Choice, Msg};
use crate::storage::progress::{self, Standing};
use crate::ui::controls::{Drafts, Icon, Menu, SourceHandle};

#[derive(Properties, PartialEq)]
pub struct Props {
    /// The function on show.
    pub function: Option<String>,
    pub source: SourceHandle,
    pub send: Callback<Msg>,
}

#[component]
pub fn LessonMenu(Props { function, source, send }: &Props) -> Html {
    let (on_choose, source) = (send.reform(Msg::Choose), source.clone());
    let browse = move |_| source.browse();
    html! {
        <Menu class="examples lessons" label="Lessons" face={html! { <>{ "Lessons" }{ Icon::Down }</> }}>
            <BuiltInLessons on_choose={&on_choose} />
            <Drafts {on_choose} of_lessons=true />
            <h2>{ "Your own" }</h2>
            <button class="item" onclick={send.reform(|_| Msg::Course(CourseMsg::PractiseOnRandomGraph))}>
                <strong>{ "Practise on a random graph" }</strong>
                <small>{ "Dataflow exercises on a new small program each time." }</small>
            </button>
            if let Some(name) = function {
                <button class="item" onclick={send.reform(|_| Msg::Course(CourseMsg::Practise))}>
                    <strong>{ format!("Practise on @{name}") }</strong>
                    <small>{ "Exercises on the function that is open, marked as you go." }</small>
                </button>
                <button class="item" onclick={send.reform(|_| Msg::from(AuthorMsg::Start))}>
                    <strong>{ "Write a lesson" }</strong>
                    <small>{ "Attach notes and questions to steps, and share them." }</small>
                </button>
            }
            <button class="item" onclick={browse}>
                <strong>{ "Open a lesson or answers…" }</strong>
                <small>{ "A .md file, or a .phiscope file that was handed in." }</small>
            </button>
        </Menu>
    }
}

#[derive(Properties, PartialEq)]
struct ListProps {
    on_choose: Callback<Choice>,
}

/// A component of its own, so that progress is read when the menu opens.
#[component]
fn BuiltInLessons(ListProps { on_choose }: &ListProps) -> Html {
    let item = |(lesson, number): (&'static BuiltIn, usize)| {
        let standing = match progress::standing(lesson.id) {
            Some(Standing { right, of, .. }) if right == of => {
                html! { <span class="standing done">{ Icon::Check }{ "Done" }</span> }
            }
            Some(Standing { right, unchecked, of, .. }) => {
                let rest = (unchecked > 0).then(|| format!(", {unchecked} not checked"));
                html! { <span class="standing">{ format!("{right} of {of}") }{ rest }</span> }
            }
            None => Html::default(),
        };
        html! {
            <button class="item built-in" onclick={on_choose.reform(|_| Choice::Lesson(lesson.id))}>
                <span class="number">{ number }</span>{ " " }<strong>{ lesson.title }</strong>{ " " }{ standing }
            </button>
        }
    };
    BUILT_IN.iter().zip(1..).map(item).collect()
}
