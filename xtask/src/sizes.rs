//! Holds each of the site's wasm modules to a stated size.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use walkdir::WalkDir;

use crate::shell::root;

/// The most that a visitor may have to download for each module, in KB once it is gzipped.
const MAX_KILOBYTES: &[(&str, usize)] = &[
    ("c", 425),
    ("checker", 1040),
    ("engine", 1820),
    ("exercises", 2360),
    ("lesson", 210),
    ("page", 659),
    ("readers", 210),
];

/// Prints the size of each module in dist/.
pub fn check() -> Result<()> {
    let mut sizes = BTreeMap::new();
    for entry in WalkDir::new(root().join("dist")) {
        let entry = entry?;
        if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(".wasm") {
            let size = gzipped_kilobytes(&fs::read(entry.path())?)?;
            sizes.insert(name.trim_end_matches("_bg").to_owned(), size);
        }
    }
    for (module, size) in &sizes {
        eprintln!("{module:>8} {size:>5} KB");
    }
    let faults = faults(&sizes, MAX_KILOBYTES);
    ensure!(faults.is_empty(), "{}. The limits are in {}", faults.join("; "), file!());
    Ok(())
}

fn gzipped_kilobytes(bytes: &[u8]) -> Result<usize> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    gzip.write_all(bytes)?;
    Ok(gzip.finish()?.len().div_ceil(1000))
}

fn faults(sizes: &BTreeMap<String, usize>, limits: &[(&str, usize)]) -> Vec<String> {
    let over = limits.iter().filter_map(|&(module, limit)| match sizes.get(module) {
        None => Some(format!("{module} has a limit, but is not in the site")),
        Some(&size) if size > limit => Some(format!("{module} takes {size} KB, over {limit}")),
        Some(_) => None,
    });
    let unlisted = sizes.keys().filter(|module| limits.iter().all(|(listed, _)| listed != module));
    over.chain(unlisted.map(|module| format!("{module} has no limit"))).collect()
}

#[cfg(test)]
mod tests {
    use super::faults;

    #[test]
    fn a_module_must_be_built_listed_and_within_its_limit() {
        let sizes = [("fits", 10), ("large", 11), ("new", 1)];
        let sizes = sizes.map(|(module, size)| (module.to_owned(), size)).into();
        assert_eq!(
            faults(&sizes, &[("fits", 10), ("gone", 10), ("large", 10)]),
            [
                "gone has a limit, but is not in the site",
                "large takes 11 KB, over 10",
                "new has no limit"
            ]
        );
    }
}
