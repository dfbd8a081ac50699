//! The table that a student fills in by hand: a row for each block, and a column for each round.

use std::ops::RangeInclusive;

use phiscope_dataflow::{Event, History, Move, Sets, Side};
use phiscope_explain::Change;
use phiscope_ir::Block;
use rustc_hash::FxHashMap;

use super::sets::{SetWriter, block_piece};
use crate::findings::{Table, TableRow};
use crate::wording::Piece;

/// The page gets only this much of the table, around the place that is being filled in.
const MAX_BLOCKS_SHOWN: usize = 40;
const MAX_ROUNDS_SHOWN: usize = 8;

/// The table at one moment.
pub struct Rounds<'a> {
    pub writer: SetWriter<'a>,
    pub history: &'a History,
    pub blocks: &'a [Block],
    /// Gen and kill are known for the blocks above this place in the text. With `None` they have
    /// no column.
    pub summarised: Option<u32>,
    /// Round 0 is the start.
    pub rounds: RangeInclusive<usize>,
    pub time: usize,
    /// A cell that repeats another only says so, except in these rounds.
    pub written_out: RangeInclusive<usize>,
    pub current: Option<Block>,
}

/// The blocks that the page is sent, and a note if they are not all.
pub fn blocks_around(blocks: &[Block], current: Option<Block>) -> (&[Block], Option<String>) {
    if blocks.len() <= MAX_BLOCKS_SHOWN {
        return (blocks, None);
    }
    let middle = blocks.iter().position(|&block| Some(block) == current).unwrap_or(0);
    // It moves by half a table at a time, so that the rows stay where they are between two moves.
    let stride = MAX_BLOCKS_SHOWN / 2;
    let first =
        (middle.saturating_sub(stride / 2) / stride * stride).min(blocks.len() - MAX_BLOCKS_SHOWN);
    let (last, all) = (first + MAX_BLOCKS_SHOWN, blocks.len());
    (&blocks[first..last], Some(format!("These are blocks {} to {last} of {all}.", first + 1)))
}

pub fn rounds_up_to(last: usize) -> RangeInclusive<usize> {
    last.saturating_sub(MAX_ROUNDS_SHOWN)..=last
}

impl Rounds<'_> {
    /// Each block takes two lines, for in and out.
    pub fn table(&self) -> Table {
        let text = |words: &str| vec![Piece::Text(words.into())];
        let heading =
            |round| if round == 0 { text("Start") } else { text(&format!("Round {round}")) };
        let mut columns = Vec::from_iter(self.summarised.map(|_| text("gen and kill")));
        columns.push(Vec::new());
        columns.extend(self.rounds.clone().map(heading));

        let (visits, mut rows) = (self.visits(), Vec::new());
        for &block in self.blocks {
            for (side, summary) in Side::BOTH.into_iter().zip(self.gen_and_kill(block)) {
                let mut cells = Vec::from_iter(summary);
                cells.push(text(side.word()));
                cells.extend(
                    self.rounds.clone().map(|round| self.cell(&visits, round, block, side)),
                );
                let is_visit = self.history.moves[..self.time].last().is_some_and(Move::is_visit);
                let current = if is_visit { cells.len() - 1 } else { 0 };
                rows.push(TableRow {
                    name: Vec::from_iter(
                        (side == Side::In).then(|| block_piece(self.writer.flow, block)),
                    ),
                    cells,
                    current: (self.current == Some(block)).then_some(current),
                    variant: None,
                });
            }
        }
        Table { title: "Block".into(), columns, rows, note: self.writer.key() }
    }

    fn gen_and_kill(&self, block: Block) -> [Option<Vec<Piece>>; 2] {
        let (flow, procedure) = (self.writer.flow, &self.writer.flow.procedure);
        let Some((sets, known)) = flow.sets().zip(self.summarised) else { return [None, None] };
        let sets = (procedure.number_of(block) < known)
            .then(|| sets.gen_and_kill(procedure.statements(block)));
        [("gen ", 0), ("kill ", 1)].map(|(word, index)| {
            let set = sets.iter().flat_map(|sets| self.writer.plain(&sets[index]));
            Some([Piece::Text(word.into())].into_iter().chain(set).collect())
        })
    }

    /// The time of each visit, and the word for any revision that it is the first to show.
    fn visits(&self) -> FxHashMap<(usize, Block), (Option<usize>, &'static str)> {
        let first = self.history.end_of_round(self.rounds.start().saturating_sub(2));
        let mut visits = FxHashMap::<_, (Option<usize>, &str)>::default();
        for (made, time) in self.history.moves[..self.time].iter().zip(1..).skip(first) {
            match &made.event {
                Event::Visit => visits.entry((made.round, made.block)).or_default().0 = Some(time),
                Event::Revision(revision) => {
                    let word = if revision.is_widening { "widened: " } else { "narrowed: " };
                    visits.entry((made.round + 1, made.block)).or_default().1 = word;
                }
            }
        }
        visits
    }

    fn cell(
        &self,
        visits: &FxHashMap<(usize, Block), (Option<usize>, &str)>,
        round: usize,
        block: Block,
        side: Side,
    ) -> Vec<Piece> {
        let at = |time| self.history.at(time, block, side);
        let (time, revision) = match visits.get(&(round, block)) {
            _ if round == 0 && self.writer.flow.sets().is_some_and(Sets::is_must) => {
                return vec![Piece::Text("all".into())];
            }
            _ if round == 0 => return self.writer.plain(at(0)),
            Some(&(Some(time), revision)) => (time, revision),
            _ => return Vec::new(),
        };
        if at(time) == at(time - 1) && round > 1 && !self.written_out.contains(&round) {
            return vec![Piece::Text("same".into())];
        }
        if !self.written_out.contains(&round) && side == Side::Out && self.repeats_in(time, block) {
            return vec![Piece::Text("= in".into())];
        }
        let revision =
            (side == Side::In && !revision.is_empty()).then(|| Piece::Text(revision.into()));
        let mut pieces = Vec::from_iter(revision);
        pieces.extend(self.writer.at(block, side, at(time), at(time - 1)));
        // What earlier visits took away would fill the table.
        pieces.retain(|piece| {
            time == self.time || !matches!(piece, Piece::Fact(_, Change::Removed, _))
        });
        pieces
    }

    /// The values of many variables take much room, and most blocks change none of them.
    fn repeats_in(&self, time: usize, block: Block) -> bool {
        let [coming, going] = Side::BOTH.map(|side| self.history.at(time, block, side));
        self.writer.flow.values().is_some() && coming == going && !coming.is_empty()
    }
}
