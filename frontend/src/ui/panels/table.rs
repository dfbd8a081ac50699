//! A table of an analysis, or of a walkthrough's frame.

use phiscope_session::Piece;
use phiscope_session::questions::{Table, TableRow};
use yew::prelude::*;

use super::PanelContext;
use crate::state::Msg;
use crate::state::tools::WalkthroughMsg;

/// Further items of a list are only counted.
const MAX_LIST_ITEMS: usize = 6;

/// `variant` is the variant of the walkthrough that is on show.
pub fn table(table: &Table, variant: &str, panel: &PanelContext) -> Html {
    if table.columns.is_empty() {
        return list(table, panel);
    }
    let name = |row: &TableRow| match row.variant.clone() {
        Some(own) => html! {
            <button aria-pressed={(own == variant).to_string()} onclick={panel.send.reform(move |_| Msg::Walkthrough(WalkthroughMsg::SetVariant(own.clone(), None)))}>
                { panel.sentence(&row.name) }
            </button>
        },
        None => panel.sentence(&row.name),
    };
    let lines_of = |index: usize| {
        1 + table.rows[index + 1..].iter().take_while(|row| row.name.is_empty()).count()
    };
    // The column with no heading says "in" and "out", and stays in view beside the names.
    let labels = table.columns.iter().position(Vec::is_empty);
    let names =
        table.rows.iter().map(|row| Piece::plain(&row.name).chars().count()).max().unwrap_or(0);
    let has_sets = table.rows.iter().all(|row| row.variant.is_none());
    html! {
        <div class={classes!("frame-table", has_sets.then_some("sets"))} style={format!("--names: {names}")}>
            <table>
                <thead>
                    <tr>
                        <th scope="col">{ &table.title }</th>
                        for column in &table.columns {
                            if column.is_empty() {
                                <td class="side" />
                            } else {
                                <th scope="col">{ panel.sentence(column) }</th>
                            }
                        }
                    </tr>
                </thead>
                <tbody>
                    for (index, row) in table.rows.iter().enumerate() {
                        <tr class={classes!(row.name.is_empty().then_some("continued"), row.current.map(|_| "current"))}>
                            if !row.name.is_empty() {
                                <th scope="row" rowspan={lines_of(index).to_string()}>{ name(row) }</th>
                            }
                            for (column, cell) in row.cells.iter().enumerate() {
                                <td class={(labels == Some(column)).then_some("side")} aria-current={(row.current == Some(column)).then_some("true")}>{ panel.sentence(cell) }</td>
                            }
                        </tr>
                    }
                </tbody>
            </table>
            if let Some(note) = &table.note {
                <small>{ note }</small>
            }
        </div>
    }
}

fn list(Table { title, rows, .. }: &Table, panel: &PanelContext) -> Html {
    html! {
        <>
            <h3>{ title }</h3>
            <ol class="frame-list" aria-label={title.clone()}>
                for row in rows.iter().take(MAX_LIST_ITEMS) {
                    <li>{ panel.sentence(&row.name) }</li>
                }
                if rows.len() > MAX_LIST_ITEMS {
                    <li>{ format!("and {} more", rows.len() - MAX_LIST_ITEMS) }</li>
                }
            </ol>
        </>
    }
}
