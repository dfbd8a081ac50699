//! A block's predecessors and successors, and the words for them.

use phiscope_scene::{BlockBox, BlockId, Edge, Scene, Selection};

/// A longer list is only counted, since nobody can listen to two hundred cases.
const MAX_SPOKEN: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Predecessors,
    Successors,
}

pub struct Neighbour<'a> {
    pub block: &'a BlockBox,
    pub edge: &'a Edge,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Predecessors, Side::Successors];

    pub fn noun(self) -> &'static str {
        match self {
            Side::Predecessors => "Predecessor",
            Side::Successors => "Successor",
        }
    }

    pub fn of(self, scene: &Scene, block: BlockId) -> Vec<Neighbour<'_>> {
        let neighbour = |edge: &'_ Edge| match self {
            Side::Predecessors => (edge.to == block).then_some(edge.from),
            Side::Successors => (edge.from == block).then_some(edge.to),
        };
        (scene.edges.iter())
            .filter_map(|edge| Some(Neighbour { block: block_in(scene, neighbour(edge)?)?, edge }))
            .collect()
    }

    /// "Successors", or "No successors".
    pub fn heading(self, count: usize) -> String {
        match count {
            0 => format!("No {}s", self.noun().to_ascii_lowercase()),
            1 => self.noun().to_owned(),
            _ => format!("{}s", self.noun()),
        }
    }
}

impl Neighbour<'_> {
    /// Its name, and when the edge is taken.
    pub fn phrase(&self, scene: &Scene) -> String {
        let name = scene.block_label(self.block);
        match &*self.edge.label {
            "" => name,
            label @ ("true" | "false" | "default" | "unwind" | "true, false") => {
                format!("{name} ({label})")
            }
            cases => format!("{name} (case {cases})"),
        }
    }
}

pub fn block_in(scene: &Scene, id: BlockId) -> Option<&BlockBox> {
    scene.blocks.iter().find(|block| block.id == id)
}

/// What a screen reader says when something is selected.
pub fn describe(scene: &Scene, selection: Selection) -> Option<String> {
    let block = block_in(scene, selection.block)?;
    if let Some(row) = selection.row_in(scene) {
        let kind = if row.is_phi { "A phi" } else { "An instruction" };
        return Some(format!("{kind} in {}: {}", scene.block_label(block), scene.row_label(row)));
    }
    let sentence = |side: Side| {
        let all = side.of(scene, block.id);
        let mut named: Vec<_> =
            all.iter().take(MAX_SPOKEN).map(|neighbour| neighbour.phrase(scene)).collect();
        named.extend(
            (all.len() > MAX_SPOKEN).then(|| format!("and {} more", all.len() - MAX_SPOKEN)),
        );
        let colon = if all.is_empty() { "" } else { ": " };
        format!("{}{colon}{}.", side.heading(all.len()), named.join(", "))
    };
    Some(format!("Block {}. {}", scene.block_label(block), Side::BOTH.map(sentence).join(" ")))
}
