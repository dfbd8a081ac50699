//! The comparison with LLVM 22 whose figures are in docs/internals/conformance.md.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::install;
use crate::shell::{Run, announce, command, find, root};

const DEFAULT: &str = "mem2reg,simplifycfg";
const EVERYTHING: &str = "mem2reg,simplifycfg,jump-threading,simplifycfg<hoist-common-insts;\
    sink-common-insts;switch-range-to-icmp;forward-switch-cond;switch-to-lookup;no-keep-loops>,\
    codegenprepare";

/// Each pass, with the percentage of functions in its folder that must end in LLVM's shape.
const FLOORS: &[(&str, &str)] =
    &[("mem2reg", "99"), ("simplifycfg", "85"), ("jump-threading", "70"), ("codegenprepare", "70")];

const INSTCOMBINE: &str = "instcombine<no-verify-fixpoint>";

/// Each pass, with the passes that prepare Lua and SQLite for it, and the percentage of functions
/// that must end with LLVM's instructions.
const CODE_FLOORS: &[(&str, &str, &str)] = &[
    ("sroa", "verify", "95"),
    ("simplifycfg", "mem2reg", "99"),
    ("instsimplify", DEFAULT, "99"),
    ("jump-threading", DEFAULT, "97"),
    ("dce", DEFAULT, "97"),
    ("adce", DEFAULT, "97"),
    ("early-cse", DEFAULT, "97"),
    ("gvn", DEFAULT, "90"),
    ("sccp", DEFAULT, "90"),
];

/// Each pass, with the percentage of the survivors in Lua that `phiscope diff` must pair.
const MATCHES: [(&str, &str); 5] = [
    ("gvn", "99"),
    ("licm", "99"),
    ("loop-rotate", "98"),
    ("simplifycfg", "98"),
    (INSTCOMBINE, "92"),
];

pub fn run(inputs: Option<&Path>, seeds: u32) -> Result<()> {
    for tool in ["opt-22", "lli-22", "clang-22", "csmith", "python3"] {
        ensure!(
            find(tool).is_some(),
            "{tool} is not on PATH. On Debian: apt-get install llvm-22 clang-22 csmith libcsmith-dev python3"
        );
    }
    let inputs = inputs.map(Path::canonicalize).transpose()?;
    announce("Building phiscope");
    command("cargo", &["build", "--locked", "--release", "--bin", "phiscope"]).run()?;
    let real = real_programs()?;
    let (lua, sqlite) = (real.join("lua.ll"), real.join("sqlite.ll"));
    let seeds = PathBuf::from(format!("1-{seeds}"));

    let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    let phiscope = root().join(target).join("release/phiscope");
    let mut failures = 0;
    let mut check = |kind: &str, input: &Path, options: &[&str]| {
        announce(&format!("conform {kind} {} {}", input.display(), options.join(" ")));
        let mut conform = command("python3", &["tools/conform", kind]);
        conform.arg(input).args(options).env("PHISCOPE", &phiscope);
        // Carry on, so that one run gives every figure.
        failures += usize::from(conform.run().is_err());
    };

    for folder in [Path::new("examples"), &real].into_iter().chain(inputs.as_deref()) {
        check("read", folder, &[]);
    }
    check("rules", Path::new("examples/rules"), &[]);
    for &(pass, floor) in FLOORS {
        if let Some(folder) = inputs.as_ref().map(|it| it.join(pass)).filter(|it| it.is_dir()) {
            check("shape", &folder, &["-p", pass, "--least", floor]);
        }
    }
    check("shape", &lua, &["-p", "mem2reg", "--least", "99"]);
    for program in [&lua, &sqlite] {
        check("shape", program, &["-p", DEFAULT, "--least", "95"]);
    }
    for passes in ["mem2reg,jump-threading", "mem2reg,codegenprepare", EVERYTHING] {
        check("shape", &lua, &["-p", passes, "--least", "70"]);
    }
    for program in [&lua, &sqlite] {
        for &(pass, after, floor) in CODE_FLOORS {
            check("code", program, &["--after", after, "-p", pass, "--least", floor]);
        }
        check("gain", program, &["--after", DEFAULT, "-p", INSTCOMBINE, "--least", "90"]);
    }
    for (passes, floor) in MATCHES {
        check("match", &lua, &["--after", "mem2reg", "-p", passes, "--least", floor]);
    }
    for drawn in [Path::new("examples/awkward"), &lua] {
        check("draw", drawn, &[]);
    }
    check("log", &lua, &["--checked", "2"]);
    check("behave", &seeds, &[]);
    check("c", &seeds, &["--least", "95"]);
    check("c", Path::new("core/c/tests/programs"), &[]);
    check("run", &seeds, &[]);
    for (kind, seeds, floor) in [("results", "101-110", "90"), ("mutants", "101-130", "99")] {
        announce(&format!("measure-proofs {kind} {seeds}"));
        let mut measure = command("python3", &["tools/measure-proofs", kind, seeds]);
        failures +=
            usize::from(measure.args(["--least", floor]).env("PHISCOPE", &phiscope).run().is_err());
    }
    announce("The checker against an oracle that runs every input");
    let test = ["test", "--locked", "--release", "--package", "phiscope-check", "--test", "check"];
    let mut differential = command("cargo", &test);
    differential.args(["differential", "--", "--nocapture"]).env("PHISCOPE_PAIRS", "20000");
    failures += usize::from(differential.run().is_err());
    ensure!(failures == 0, "{failures} of the checks failed");
    Ok(())
}

/// Lua, SQLite and some C++ and Rust as LLVM IR, made once and then kept.
pub fn real_programs() -> Result<PathBuf> {
    let folder = install::cache()?.join("real-ir");
    // The script writes this file last.
    if !folder.join("rust.ll").exists() {
        announce("Compiling Lua and SQLite to LLVM IR");
        command("bash", &["tools/real-ir"]).arg(&folder).run()?;
    }
    Ok(folder)
}
