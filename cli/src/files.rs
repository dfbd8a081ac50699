//! The one way that a file becomes text, be it a program, a header or a lesson.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};
use phiscope_llvm::{MAX_INPUT, decode, refuse_unreadable};

pub fn read_file(path: &Path) -> Result<String> {
    read(&path.display().to_string(), File::open(path))
}

pub fn read_stdin(label: &str) -> Result<String> {
    read(label, Ok(io::stdin()))
}

fn read(label: &str, source: io::Result<impl Read>) -> Result<String> {
    let mut bytes = Vec::new();
    // Stopping just past the limit refuses endless input, where it would be waited for.
    let read = source.and_then(|it| it.take(MAX_INPUT as u64 + 1).read_to_end(&mut bytes));
    let length = read.with_context(|| format!("cannot read {label}"))?;
    refuse_unreadable(&bytes, length).context(label.to_owned())?;
    Ok(decode(&bytes).into_owned())
}
