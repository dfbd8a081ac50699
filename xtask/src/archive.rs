//! The site and its licences as one file, for people who have a web host and no Rust.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::shell::root;

/// Each file in the checkout, and its name in the archive.
const LICENCES: &[(&str, &str)] = &[
    ("LICENSE-MIT", "LICENSE-MIT"),
    ("LICENSE-APACHE", "LICENSE-APACHE"),
    ("core/scene/style/OFL.txt", "LICENSE-FONT"),
];

/// Packs dist/ as the folder `phiscope`.
pub fn write(archive: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(archive)?);
    let mut add = |file: &Path, name: &Path| -> Result<()> {
        // A web server that runs as another user must be able to read it.
        let options = SimpleFileOptions::default().unix_permissions(0o644);
        zip.start_file_from_path(Path::new("phiscope").join(name), options)?;
        io::copy(&mut File::open(file)?, &mut zip)?;
        Ok(())
    };

    let site = root().join("dist");
    for entry in WalkDir::new(&site).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            add(entry.path(), entry.path().strip_prefix(&site)?)?;
        }
    }
    for (file, name) in LICENCES {
        add(&root().join(file), Path::new(name))?;
    }
    zip.finish()?;
    Ok(())
}
