//! The table of rounds as a file for an exam, empty or solved.

use phiscope_dataflow::{Domain, Flow, Order};
use phiscope_llvm::bare_name;
use phiscope_scene::export::{TEX_FONTS, escaped_tex};
use serde::{Deserialize, Serialize};

use super::how_it_starts;
use super::rounds::Rounds;
use super::sets::SetWriter;
use crate::findings::Table;
use crate::wording::Piece;

/// Nobody fills in a larger table by hand.
const MAX_CELLS: usize = 4000;
/// More rounds than this do not fit across a page beside gen and kill, so the table is continued below.
const MAX_ROUNDS_ACROSS: usize = 3;
/// The characters that fit in a column of the LaTeX table.
const MAX_WORD: usize = 23;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Markup {
    Latex,
    Markdown,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exam {
    pub markup: Markup,
    pub is_solved: bool,
}

/// The parts of the file, as plain text.
struct Paper {
    title: String,
    paragraphs: Vec<String>,
    /// Each has its headings first.
    grids: Vec<Vec<Vec<String>>>,
}

impl Exam {
    /// The error is a message.
    pub fn write(self, flow: &Flow, order: Order) -> Result<String, String> {
        let paper = self.paper(flow, order)?;
        Ok(match self.markup {
            Markup::Latex => latex(&paper),
            Markup::Markdown => markdown(&paper),
        })
    }

    fn paper(self, flow: &Flow, order: Order) -> Result<Paper, String> {
        let (history, procedure) = (flow.record(order), &flow.procedure);
        let (blocks, last) = (&procedure.blocks, history.rounds());
        if !history.is_complete || 2 * blocks.len() * last > MAX_CELLS {
            return Err(format!("The table would have more than the limit of {MAX_CELLS} cells."));
        }
        // An empty table has columns to spare, so that it does not tell how many are needed.
        let last =
            if self.is_solved { last } else { (last + 1).next_multiple_of(MAX_ROUNDS_ACROSS) };
        let grid = |summarised: Option<u32>, rounds| {
            let (writer, time) = (SetWriter::new(flow).complete(), history.moves.len());
            let (history, written_out) = (&history, 0..=last);
            let table = Rounds {
                writer,
                history,
                blocks,
                summarised,
                rounds,
                time,
                written_out,
                current: None,
            };
            self.grid(&table.table(), summarised.is_some())
        };
        let has_gen_and_kill = flow.sets().is_some() && flow.domain() != Domain::Blocks;
        let mut summarised = has_gen_and_kill.then_some(if self.is_solved { u32::MAX } else { 0 });
        let firsts = (1..=last).step_by(MAX_ROUNDS_ACROSS);
        let grids = firsts
            .map(|first| grid(summarised.take(), first..=last.min(first + MAX_ROUNDS_ACROSS - 1)));

        let visited =
            Vec::from_iter(order.blocks(flow).into_iter().map(|it| procedure.block_name(it)));
        let skipping = if order == Order::Worklist {
            ", skipping those whose inputs have not changed"
        } else {
            ""
        };
        let mut paragraphs = vec![
            flow.analysis.definition.to_owned(),
            how_it_starts(flow).to_owned(),
            format!(
                "In each round, visit the blocks in the order {}{skipping}.",
                visited.join(", ")
            ),
        ];
        paragraphs.extend(
            (!self.is_solved)
                .then(|| "Stop at the fixed point. You may not need every column.".into()),
        );
        if flow.values().is_some() {
            paragraphs.push(
                "At the entry, every variable is ⊥. A variable that is ⊥ is not listed.".into(),
            );
        }
        if flow.widens() {
            let rules = "A visit ignores back edges. Once no visit would change anything, widen each \
                         loop header: a bound that its back edges exceed becomes infinite. If there \
                         is nothing to widen, narrow: an infinite bound takes the finite one that \
                         the back edges bring. The next round shows the result.";
            paragraphs.push(rules.into());
        }
        if flow.domain() == Domain::Definitions {
            let numbered = procedure.spell_definitions().into_iter().zip(1..);
            let list = Vec::from_iter(numbered.map(|(text, number)| format!("d{number}: {text}")));
            paragraphs.push(format!("The definitions are {}.", list.join("; ")));
        }
        let name = bare_name(&procedure.func.context, procedure.func.name);
        Ok(Paper {
            title: format!("{} in {name}", flow.analysis.title),
            paragraphs,
            grids: grids.collect(),
        })
    }

    fn grid(self, table: &Table, has_gen_and_kill: bool) -> Vec<Vec<String>> {
        let labels = if has_gen_and_kill { 2 } else { 1 };
        let line = |name: String, cells: &[Vec<Piece>], known: usize| {
            let cell = |(index, cell): (usize, &Vec<Piece>)| {
                if index < known { Piece::plain(cell) } else { String::new() }
            };
            Vec::from_iter([name].into_iter().chain(cells.iter().enumerate().map(cell)))
        };
        let known = if self.is_solved { usize::MAX } else { labels };
        let rows = table.rows.iter().map(|row| line(Piece::plain(&row.name), &row.cells, known));
        [line(table.title.clone(), &table.columns, usize::MAX)].into_iter().chain(rows).collect()
    }
}

fn markdown(Paper { title, paragraphs, grids }: &Paper) -> String {
    let escaped = |text: &String| -> String {
        let character = |c: char| match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' | '#' => {
                format!("\\{c}")
            }
            _ if c.is_control() => c.escape_default().to_string(),
            _ => c.into(),
        };
        text.chars().map(character).collect()
    };
    let mut file = format!("# {}\n", escaped(title));
    file.extend(paragraphs.iter().map(|paragraph| format!("\n{}\n", escaped(paragraph))));
    for grid in grids {
        let line = |row: &Vec<String>| {
            format!("| {} |\n", Vec::from_iter(row.iter().map(escaped)).join(" | "))
        };
        file += &format!("\n{}{}|\n", line(&grid[0]), "|---".repeat(grid[0].len()));
        file.extend(grid[1..].iter().map(line));
    }
    file
}

/// A line may end at a space, or inside a word that would run into the next column.
fn breakable_tex(text: &str) -> String {
    let word = |word: &str| {
        if word.chars().count() <= MAX_WORD {
            return escaped_tex(word);
        }
        Vec::from_iter(word.chars().map(|c| escaped_tex(&c.to_string()))).join("\\penalty5000{}")
    };
    Vec::from_iter(text.split(' ').map(word)).join(" ")
}

/// The columns of rounds have a fixed width, which leaves room to write in an empty table.
fn latex(Paper { title, paragraphs, grids }: &Paper) -> String {
    let escaped = |text: &String| breakable_tex(text);
    let mut file = String::from(
        "\\documentclass{article}\n\\usepackage[landscape,margin=2cm]{geometry}\n\\usepackage{array,longtable}\n\
         \\renewcommand\\arraystretch{1.6}\n\\pagestyle{empty}\n\\begin{document}\n\\ttfamily\\raggedright\\frenchspacing\n\
         \\newdimen\\px \\px=0.58pt\n",
    );
    file += TEX_FONTS;
    file += &format!("\n{{\\Large {}}}\n", escaped(title));
    file.extend(paragraphs.iter().map(|paragraph| format!("\n\\medskip {}\n", escaped(paragraph))));
    for grid in grids {
        let column = |(index, heading): (usize, &String)| match index == 0 || heading.is_empty() {
            true => "l|",
            false => ">{\\raggedright\\arraybackslash}p{4.3cm}|",
        };
        let columns: String = grid[0].iter().enumerate().map(column).collect();
        file += &format!("\n\\begin{{longtable}}{{|{columns}}}\n\\hline\n");
        for (index, row) in grid.iter().enumerate() {
            // The star keeps a block's two lines on one page.
            let rule = if index % 2 == 0 { " \\hline" } else { "*" };
            file += &format!(
                "{{}}{} \\\\{rule}\n",
                Vec::from_iter(row.iter().map(escaped)).join(" & ")
            );
        }
        file += "\\end{longtable}\n";
    }
    file + "\n\\end{document}\n"
}
