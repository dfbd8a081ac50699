//! The pane beside the graph. It has a large table, or a small lattice, or a tree of blocks that
//! shares the graph's marks, pointing and selection.

use std::rc::Rc;

use phiscope_scene::picture::tone_class;
use phiscope_scene::{Annotation, BlockId, Name, Part, Selection, Tone, Tree, TreeNode};
use web_sys::Element;
use yew::prelude::*;

use super::focus::{DOWN, move_focus};
use super::{centre_current, splitter};
use crate::state::PageMode;
use crate::ui::keys;

/// Room for the outlines at the sides.
const MARGIN: i32 = 4;

/// A wider tree lies under the graph, if it is also wider than it is tall.
const MAX_WIDTH_BESIDE: i32 = 460;
/// Between a lesson and the steps, so does a tree that is no taller than this, which is four levels.
const MAX_SHALLOW_HEIGHT: i32 = 180;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub tree: Option<Rc<Tree>>,
    pub sheet: Option<Html>,
    /// The graph lacks width more than height.
    pub is_cramped: bool,
    pub mode: PageMode,
    pub annotations: Rc<[Annotation]>,
    pub highlight: Option<Name>,
    pub selection: Option<Selection>,
    pub on_hover: Callback<Option<Name>>,
    pub on_select: Callback<Option<Selection>>,
}

#[component]
pub fn SidePane(props: &Props) -> Html {
    let Props { tree, sheet, is_cramped, .. } = props;
    let tree = tree.clone().filter(|tree| !is_cramped || tree.movement.is_none());
    let (tree_box, sheet_box) = (use_node_ref(), use_node_ref());
    use_effect_with((current_block(props), tree_box.clone()), |(_, tree_box)| {
        tree_box.cast::<Element>().inspect(centre_current);
    });
    // The table is scrolled only for a new frame, and each frame has new marks.
    use_effect_with(
        (props.annotations.clone(), props.mode, sheet_box.clone()),
        |(.., sheet_box)| {
            if let Some(sheet_box) = sheet_box.cast::<Element>() {
                sheet_box.set_scroll_left(sheet_box.scroll_width());
                centre_current(&sheet_box);
            }
        },
    );
    let onkeydown = {
        let tree_box = tree_box.clone();
        move |event| _ = move_focus(&event, &tree_box, ".node[role]", DOWN)
    };
    let (width, height) = tree.as_deref().map_or((0, 0), size);
    let is_under = match sheet {
        Some(_) => *is_cramped,
        None => width > MAX_WIDTH_BESIDE.max(height) || *is_cramped && height <= MAX_SHALLOW_HEIGHT,
    };
    let title = tree.as_ref().map(|tree| html! { <h2>{ &tree.title }</h2> });
    let label =
        tree.as_ref().filter(|_| sheet.is_none()).map_or("Table".into(), |tree| tree.title.clone());
    let drawing = tree.as_ref().map(|tree| match tree.movement {
        Some([from, _]) => drawing(tree, lattice_nodes(tree, &tree.nodes[from])),
        None => drawing(tree, block_nodes(tree, props)),
    });
    html! {
        <section class={classes!("tree-pane", is_under.then_some("under"), sheet.as_ref().map(|_| "has-sheet"))} aria-label={label}>
            { match (sheet.is_some(), is_under) {
                (false, true) => splitter("tree-under", "bottom", "Height of the tree"),
                (false, false) => splitter("tree", "right", "Width of the tree"),
                (true, true) => splitter("sheet-under", "bottom", "Height of the table"),
                (true, false) => splitter("sheet", "right", "Width of the table"),
            } }
            if let Some(sheet) = sheet {
                <div class="sheet" ref={sheet_box} tabindex="0" role="group" aria-label="Table of the analysis">{ sheet.clone() }</div>
                if tree.is_some() {
                    <div class="diagram" ref={tree_box} tabindex="0" role="group" aria-label="Diagram" {onkeydown}>{ title }{ drawing }</div>
                }
            } else {
                { title }
                <div ref={tree_box} {onkeydown}>{ drawing }</div>
            }
        </section>
    }
}

fn size(tree: &Tree) -> (i32, i32) {
    let (width, height) = tree.size();
    (width + 2 * MARGIN, height + 2 * MARGIN)
}

fn current_block(Props { annotations, selection, .. }: &Props) -> Option<BlockId> {
    let current = annotations.iter().find_map(|it| match (it.part, it.tone) {
        (Part::Block(block), Tone::Attention) => Some(block),
        _ => None,
    });
    current.or(selection.map(|it| it.block))
}

/// For the card, when the pane has room only for its table.
pub fn lattice(tree: &Tree) -> Html {
    html! {
        if let Some([from, _]) = tree.movement {
            <div class="tree-pane in-card">
                <h2>{ &tree.title }</h2>
                { drawing(tree, lattice_nodes(tree, &tree.nodes[from])) }
            </div>
        }
    }
}

fn drawing(tree: &Tree, nodes: Html) -> Html {
    let (width, height) = size(tree);
    let place = |index: usize| &tree.nodes[index].name;
    let movement = tree
        .movement
        .map(|[from, to]| format!("The value was {}, and is {}", place(from), place(to)));
    html! {
        <svg
            class={classes!("cfg", tree.movement.map(|_| "lattice"))}
            role={tree.movement.map(|_| "img")}
            aria-label={movement}
            viewBox={format!("-{MARGIN} -{MARGIN} {width} {height}")}
            style={format!("--width: {width}")}
        >
            <path d={tree.lines.clone()} />
            { nodes }
        </svg>
    }
}

fn face(TreeNode { name, width, .. }: &TreeNode) -> Html {
    html! {
        <g>
            <rect width={width.to_string()} height={TreeNode::HEIGHT.to_string()} rx="7" />
            <text x={(width / 2).to_string()} y="18">{ name }</text>
        </g>
    }
}

/// The key makes a new element for each move, so that its animation plays again.
fn lattice_nodes(tree: &Tree, from: &TreeNode) -> Html {
    let node = |(index, node @ &TreeNode { x, y, .. }): (usize, &TreeNode)| {
        html! {
            <g
                key={format!("{}{}{index}", tree.title, tree.tone_at(index).map_or("", tone_class))}
                class={classes!("node", tree.tone_at(index).map(tone_class))}
                transform={format!("translate({x} {y})")}
                style={format!("--from: {}px {}px", from.x - x, from.y - y)}
            >
                { face(node) }
            </g>
        }
    };
    tree.nodes.iter().enumerate().map(node).collect()
}

fn block_nodes(tree: &Tree, props: &Props) -> Html {
    let Props { annotations, highlight, selection, on_hover, on_select, .. } = props;
    let tone_of =
        |block| annotations.iter().find(|it| it.part == Part::Block(block)).map(|it| it.tone);
    let (selected, current) = (selection.map(|it| it.block), current_block(props));
    // The tree is one stop for Tab, and the arrows move within it.
    let stop =
        tree.nodes.iter().position(|it| current.is_some() && it.block == current).unwrap_or(0);
    let node = |(index, node @ &TreeNode { block, ref name, parent, x, y, .. }): (
        usize,
        &TreeNode,
    )| {
        let is = |other| block.is_some() && block == other;
        let pointed = block.map(Name::Block);
        let choice = block.filter(|_| !is(selected)).map(Selection::of_block);
        let is_lit = pointed.is_some() && pointed == *highlight;
        let place =
            parent.map_or("the root".into(), |it| format!("child of {}", tree.nodes[it].name));
        html! {
            <g
                role="button"
                aria-label={format!("{name}, {place}")}
                aria-pressed={is(selected).to_string()}
                tabindex={if index == stop { "0" } else { "-1" }}
                onkeydown={keys::on_press(on_select.reform(move |()| choice))}
                onfocusin={on_hover.reform(move |_| pointed)}
                onfocusout={on_hover.reform(|_| None)}
                class={classes!("node", block.and_then(tone_of).map(tone_class), is_lit.then_some("pointed"))}
                data-node={name.clone()}
                aria-current={is(current).then_some("true")}
                transform={format!("translate({x} {y})")}
                onmouseenter={on_hover.reform(move |_| pointed)}
                onmouseleave={on_hover.reform(|_| None)}
                onclick={on_select.reform(move |_| choice)}
            >
                { face(node) }
            </g>
        }
    };
    tree.nodes.iter().enumerate().map(node).collect()
}
