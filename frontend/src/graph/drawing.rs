//! Puts the core's picture into the DOM. Each component here is skipped while its input stays the
//! same, so panning redraws nothing, and a row that only moves keeps its text.

use std::rc::Rc;

use phiscope_scene::picture::{self, Detail, Element, Node};
use phiscope_scene::tour::Tour;
use phiscope_scene::{Annotation, Rect, Row, Show};
use yew::prelude::*;
use yew::virtual_dom::{Key, VTag};

use super::playback::Moment;

#[derive(Properties, PartialEq)]
pub struct DrawingProps {
    pub moment: Moment,
    pub area: Option<Rect>,
    pub detail: Detail,
}

#[component]
pub fn Drawing(DrawingProps { moment, area, detail }: &DrawingProps) -> Html {
    to_html(picture::draw(&moment.animation.frame(moment.time, moment.motion, *area), *detail))
}

#[derive(Properties, PartialEq)]
pub struct AnnotationsProps {
    pub show: Show,
    pub annotations: Rc<[Annotation]>,
    pub area: Option<Rect>,
}

#[component]
pub fn Annotations(AnnotationsProps { show, annotations, area }: &AnnotationsProps) -> Html {
    to_html(picture::annotations(show.resting_scene(), annotations, *area))
}

#[derive(Properties, PartialEq)]
pub struct TourProps {
    pub show: Show,
    pub tour: Tour,
}

#[component]
pub fn TourPath(TourProps { show, tour }: &TourProps) -> Html {
    to_html(picture::tour_path(show.resting_scene(), tour))
}

#[component]
pub fn TourMarks(TourProps { show, tour }: &TourProps) -> Html {
    to_html(picture::tour_marks(show.resting_scene(), tour))
}

#[derive(Properties)]
struct RowProps {
    row: Rc<Row>,
}

impl PartialEq for RowProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.row, &other.row) || self.row == other.row
    }
}

#[component]
fn RowText(props: &RowProps) -> Html {
    to_html(picture::row_text(&props.row))
}

/// The same rules, colours and font that an exported picture carries.
#[component]
pub fn Stylesheet() -> Html {
    html! { <style>{ picture::page_stylesheet() }</style> }
}

pub fn to_html(element: Element) -> Html {
    let mut tag = VTag::new(element.tag);
    tag.key = element.key.map(Key::from);
    for (name, value) in element.attributes {
        tag.add_attribute(name, value);
    }
    tag.add_children(element.children.into_iter().map(|child| match child {
        Node::Element(element) => to_html(element),
        Node::Text(text) => text.into(),
        Node::Row(row) => html! { <RowText {row} /> },
    }));
    tag.into()
}
