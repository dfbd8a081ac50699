//! The graph as text, for a screen reader: each block with its instructions and its neighbours.

use std::rc::Rc;

use phiscope_scene::{Annotation, BlockBox, BlockId, Part, RowId, Selection, Show};
use web_sys::Element;
use yew::prelude::*;

use super::neighbours::{Neighbour, Side};
use crate::ui::controls::focus::{focus, use_focus_return};
use crate::ui::controls::{Icon, IconButton};
use crate::ui::keys;

/// So many blocks are in the DOM at once, however large the function is.
const PAGE: usize = 20;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub show: Show,
    pub annotations: Rc<[Annotation]>,
    pub selection: Option<Selection>,
    pub on_select: Callback<Option<Selection>>,
    pub on_close: Callback<()>,
    /// Called with a fold that is to be opened.
    pub on_unfold: Callback<RowId>,
}

#[component]
pub fn BlockList(props: &Props) -> Html {
    let Props { show, annotations, selection, on_select, on_close, on_unfold } = props;
    let (scene, selected) = (show.resting_scene(), selection.map(|it| it.block));
    let place_of = |id: BlockId| scene.blocks.iter().position(|block| block.id == id);
    // The place of the block to read on from. Setting it again, even to the same, moves the focus.
    let reading = use_state(|| Rc::new(selected.and_then(place_of).unwrap_or(0)));
    let place = (**reading).min(scene.blocks.len().saturating_sub(1));
    let section = use_node_ref();
    use_focus_return();
    use_effect_with(Rc::as_ptr(&reading), {
        let section = section.clone();
        move |_| {
            let heading = format!("[data-place='{place}']");
            let found =
                section.cast::<Element>().and_then(|it| it.query_selector(&heading).ok()?);
            found.inspect(focus);
        }
    });

    let reading = reading.setter();
    let read = Callback::from(move |place| reading.set(Rc::new(place)));
    let notes = |parts: &[Part]| {
        let labels =
            annotations.iter().filter(|it| parts.contains(&it.part) && !it.label.is_empty());
        labels.map(|it| html! { <small>{ " " }{ &it.label }</small> }).collect::<Html>()
    };
    let link = |neighbour: &Neighbour| {
        let (block, edge) = (neighbour.block.id, neighbour.edge);
        let (read, on_select, place) = (read.clone(), on_select.clone(), place_of(block));
        let onclick = move |_| {
            read.emit(place.unwrap_or(0));
            on_select.emit(Some(Selection::of_block(block)));
        };
        html! {
            <>
                { " " }<button class="link" {onclick}>{ neighbour.phrase(scene) }</button>
                { notes(&[Part::Edge { from: edge.from, to: edge.to }]) }
            </>
        }
    };
    let side = |side: Side, block: BlockId| {
        let all = side.of(scene, block);
        let colon = if all.is_empty() { "" } else { ":" };
        html! { <p>{ side.heading(all.len()) }{ colon }{ for all.iter().map(link) }</p> }
    };
    let fold = |id: RowId, text: &str, place: usize| {
        let (read, on_unfold) = (read.clone(), on_unfold.clone());
        let onclick = move |_| {
            on_unfold.emit(id);
            // The button is about to go, and the focus must not go with it.
            read.emit(place);
        };
        html! { <button class="link" {onclick}>{ text }</button> }
    };
    let item = |(place, block): (usize, &BlockBox)| {
        let id = block.id;
        html! {
            <li key={id} aria-current={(selected == Some(id)).then_some("true")}>
                <h3 tabindex="-1" data-place={place.to_string()}>
                    { scene.block_label(block) }
                    if block.unreachable {
                        <small>{ " unreachable" }</small>
                    }
                    { notes(&[Part::Block(id), Part::Head(id), Part::Foot(id)]) }
                </h3>
                { side(Side::Predecessors, id) }
                <ol aria-label="Instructions">
                    for row in &block.rows {
                        <li>
                            if row.is_fold() {
                                { fold(row.id, &row.full_text, place) }
                            } else {
                                <code>{ scene.row_label(row) }</code>
                            }
                            if row.changed {
                                <small>{ " changed" }</small>
                            }
                            { notes(&[Part::Row(row.id)]) }
                        </li>
                    }
                </ol>
                { side(Side::Successors, id) }
            </li>
        }
    };

    let (first, count) = (place / PAGE * PAGE, scene.blocks.len());
    let end = count.min(first + PAGE);
    let close = on_close.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if keys::plain(&event).as_deref() == Some("Escape") {
            event.prevent_default();
            close.emit(());
        }
    };
    html! {
        <section class="block-list" aria-label="The graph as a list" tabindex="0" data-escapable="" ref={section} {onkeydown}>
            <header>
                <h2>{ format!("Blocks {} to {end} of {count} in ", first + 1) }<code>{ &scene.heading.full_text }</code></h2>
                <IconButton icon={Icon::Close} label="Close the list" onclick={on_close.reform(|_| ())} />
            </header>
            if first > 0 {
                <button class="action" onclick={read.reform(move |_| first - PAGE)}>{ "Earlier blocks" }</button>
            }
            <ol class="items">{ for (first..end).zip(&scene.blocks[first..end]).map(item) }</ol>
            if end < count {
                <button class="action" onclick={read.reform(move |_| end)}>{ "Later blocks" }</button>
            }
        </section>
    }
}
