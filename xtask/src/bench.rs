//! Builds what the scripts in bench/ measure, and runs them. See docs/internals/performance.md.

use std::path::Path;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::conform::real_programs;
use crate::install::{self, WASM_TARGET};
use crate::shell::{Run, announce, command, find, root};

const PROBE: &str = "phiscope-bench";

#[derive(ValueEnum, Clone, Copy, PartialEq)]
pub enum Part {
    /// opt, steps and draw, beside LLVM and Graphviz
    Commands,
    /// Each scalar pass beside LLVM's, on SQLite and on functions of two sizes
    Passes,
    /// The core in Chromium, beside the native core and other layout engines
    Wasm,
    /// Functions of two sizes
    Scaling,
    /// Liveness of functions that grow tenfold
    Dataflow,
    /// Inputs just past each limit
    Refusals,
}

pub fn run(only: Option<Part>) -> Result<()> {
    for tool in ["opt-22", "clang-22", "dot", "hyperfine", "time"] {
        ensure!(
            find(tool).is_some(),
            "{tool} is not on PATH. On Debian: apt-get install llvm-22 clang-22 graphviz hyperfine time"
        );
    }
    let target = root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()));
    // Node looks for Playwright above the script, so this must be inside the checkout.
    let work = root().join("target/bench");
    let npm = install::npm_packages()?;
    announce("Installing the other layout engines");
    command("npm", &["ci", "--prefix", "bench", "--prefer-offline", "--include=dev", "--silent"])
        .run()?;
    command(npm.join("tsc"), &["--project", "bench"]).run()?;
    for script in [
        ["bench/main.ts", "--platform=node", "--format=esm", "--packages=external"].as_slice(),
        &["bench/page.ts", "--global-name=inPage"],
    ] {
        let options = ["--bundle", "--log-level=warning", "--outdir=target/bench"];
        command(npm.join("esbuild"), script).args(options).run()?;
    }

    announce("Building phiscope and the probe");
    command("cargo", &["build", "--locked", "--release", "-p", "phiscope", "-p", PROBE]).run()?;
    let mut node = command("node", &["target/bench/main.js"]);
    node.args([&target.join("release"), &work, &real_programs()?]);
    node.args(only.and_then(|it| it.to_possible_value()).map(|it| it.get_name().to_owned()));
    if only.is_none_or(|it| it == Part::Wasm) {
        build_wasm(&target, &work, &npm)?;
        node.envs(install::chromium()?.map(|path| ("CHROMIUM", path)));
    }
    announce("Measuring");
    node.run()
}

/// In the way that index.html has Trunk build the engine.
fn build_wasm(target: &Path, work: &Path, npm: &Path) -> Result<()> {
    install::wasm_target()?;
    announce("Building the probe as wasm");
    command("cargo", &["build", "--locked", "--profile", "web", "--target", WASM_TARGET])
        .args(["-p", PROBE])
        .run()?;
    command(install::wasm_bindgen()?, &["--target=no-modules", "--no-typescript"])
        .arg(format!("--out-dir={}", work.display()))
        .arg(target.join(WASM_TARGET).join("web/probe.wasm"))
        .run()?;
    let wasm = work.join("probe_bg.wasm");
    command(npm.join("wasm-opt"), &["-Oz", "--output"]).args([&wasm, &wasm]).run()
}
