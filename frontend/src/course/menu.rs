//! The Lessons menu.

use phiscope_lesson::{BUILT_IN, BuiltIn};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::progress::{self, Standing};
use crate::app::{AuthorMsg, CourseMsg, Msg};
use crate::components::{Choice, Drafts, Icon, Menu};

#[derive(Properties, PartialEq)]
pub struct Props {
    /// The function on show.
    pub function: Option<String>,
    pub send: Callback<Msg>,
}

#[component]
pub fn LessonMenu(Props { function, send }: &Props) -> Html {
    // It outlives the menu, which closes as the browser's dialog opens.
    let file_input = use_node_ref();
    let browse = {
        let file_input = file_input.clone();
        move |_| _ = file_input.cast::<HtmlInputElement>().inspect(|it| it.click())
    };
    let on_choose = send.reform(Msg::Choose);
    let onchange = {
        let on_choose = on_choose.clone();
        move |event: Event| {
            let input = event.target_unchecked_into::<HtmlInputElement>();
            input
                .files()
                .and_then(|it| it.get(0))
                .into_iter()
                .for_each(|it| on_choose.emit(Choice::File(it)));
            input.set_value("");
        }
    };
    html! {
        <>
            <Menu class="examples lessons" label="Lessons" face={html! { <>{ "Lessons" }{ Icon::Down }</> }}>
                <BuiltInLessons on_choose={&on_choose} />
                <Drafts {on_choose} of_lessons=true />
                <h2>{ "Your own" }</h2>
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
            <input type="file" class="lesson-file" hidden=true ref={file_input} {onchange} />
        </>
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
            Some(Standing { right, of, .. }) => {
                html! { <span class="standing">{ format!("{right} of {of}") }</span> }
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
