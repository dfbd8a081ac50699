//! Everything that `cargo xtask test` runs, quickest first.

use anyhow::Result;
use clap::ValueEnum;

use crate::install::{self, WASM_TARGET};
use crate::shell::{Run, announce, command};
use crate::site::{self, Build};

const PYTHON_SCRIPTS: &[&str] = &["tools/conform"];
const SHELL_SCRIPTS: &[&str] = &[".ci/run", "tools/check-exports", "tools/real-ir"];

#[derive(ValueEnum, Clone, Copy)]
pub enum Part {
    /// rustfmt, clippy, tsc, ESLint, Ruff and ShellCheck
    Lint,
    /// The tests of every crate
    Rust,
    /// The packaged site, in Chromium and Firefox
    Browser,
}

pub fn run(only: Option<Part>, build: Build) -> Result<()> {
    for part in only.as_ref().map_or(Part::value_variants(), std::slice::from_ref) {
        match part {
            Part::Lint => lint()?,
            Part::Rust => rust()?,
            Part::Browser => browser(build)?,
        }
    }
    announce("All passed");
    Ok(())
}

fn lint() -> Result<()> {
    install::rust_linters()?;
    install::wasm_target()?;
    let npm = install::npm_packages()?;
    let (ruff, shellcheck) = (install::ruff()?, install::shellcheck()?);

    announce("rustfmt");
    command("cargo", &["fmt", "--all", "--check"]).run()?;
    announce("tsc");
    command(npm.join("tsc"), &[]).run()?;
    announce("ESLint");
    command(npm.join("eslint"), &["--max-warnings", "0"]).run()?;
    announce("Ruff");
    command(ruff, &["check", "--no-cache"]).args(PYTHON_SCRIPTS).run()?;
    announce("ShellCheck");
    command(shellcheck, SHELL_SCRIPTS).run()?;

    let native = ["--workspace", "--all-targets"].as_slice();
    let wasm = ["--package", "phiscope-frontend", "--target", WASM_TARGET];
    for (name, scope) in [("native", native), ("wasm", &wasm)] {
        announce(&format!("clippy ({name})"));
        command("cargo", &["clippy", "--locked"]).args(scope).args(["--", "-Dwarnings"]).run()?;
    }
    Ok(())
}

fn rust() -> Result<()> {
    announce("Rust tests");
    command("cargo", &["test", "--locked", "--workspace"]).run()
}

fn browser(build: Build) -> Result<()> {
    site::package(build)?;
    let mut playwright = command(
        install::npm_packages()?.join("playwright"),
        &["test", "--config", "tests/browser"],
    );
    playwright.envs(install::chromium()?.map(|path| ("CHROMIUM", path)));
    playwright.env("FIREFOX", install::firefox()?);
    announce("Browser tests");
    playwright.run()
}
