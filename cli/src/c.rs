//! C as input: its headers come from files.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;
use phiscope_c::{Header, Include, Lowered, Options};
use phiscope_ir::Lowering;

use crate::args::Common;
use crate::input::read_limited;

pub struct Source {
    /// The C, after a `#define` for each `-D`, so that it stands alone.
    pub text: String,
    /// The first header that was read from a file.
    pub header: Option<String>,
    pub functions: Vec<Lowering>,
}

/// Gives the text of the module, and what it came from.
pub fn lower(bytes: &[u8], label: &str, args: &Common, steps: bool) -> Result<(String, Source)> {
    let header = std::cell::OnceCell::new();
    let resolver = |include: Include| {
        let found = find(include, &args.include)?;
        found.iter().for_each(|it| _ = header.set(it.path.clone()));
        Ok(found)
    };
    let text = decode(bytes);
    let options = Options { path: label, defines: &args.define, resolver: &resolver, steps };
    let Lowered { text: module, functions } = phiscope_c::lower(&text, &options)?;
    let text = phiscope_c::definitions(&args.define) + text.trim_start_matches('\u{feff}');
    Ok((module, Source { text, header: header.into_inner(), functions }))
}

pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// A quoted name is sought beside the file that includes it, and any name in `directories`.
fn find(include: Include, directories: &[PathBuf]) -> Result<Option<Header>, String> {
    let beside = Path::new(include.from).parent().filter(|_| include.is_quoted);
    let mut paths = (beside.into_iter().chain(directories.iter().map(PathBuf::as_path)))
        .map(|directory| directory.join(include.name))
        .chain(Some(PathBuf::from(include.name)).filter(|name| name.is_absolute()));
    let Some(path) = paths.find(|path| path.is_file()) else { return Ok(None) };
    let header = File::open(&path).and_then(read_limited).and_then(|bytes| {
        let identity = path.canonicalize()?.display().to_string();
        Ok(Header { path: path.display().to_string(), identity, text: decode(&bytes) })
    });
    header.map(Some).map_err(|error| format!("cannot read {}: {error}", path.display()))
}
