//! Reads `mem2reg,simplifycfg<hoist-common-insts;no-keep-loops>`.
//!
//! Beyond `opt`'s syntax, `<…>` also takes the thresholds that `opt` has as flags, and
//! `without=RULE` and `only=RULE`.

use std::fmt;
use std::ops::Range;

use phiscope_rules::{IMPORTED, Options, PASSES, Pass, Rule, lower, rules};

use super::log_command::log_command;
use super::nesting::Level;
use super::{Invocation, Pipeline};

/// Passes that users may well try, which LLVM has and Phiscope does not.
const OTHER_LLVM_PASSES: &str = "\
    aggressive-instcombine always-inline argpromotion attributor bdce break-crit-edges \
    called-value-propagation callsite-splitting chr consthoist constmerge constraint-elimination \
    correlated-propagation deadargelim default dfa-jump-threading div-rem-pairs dot-cfg \
    dot-cfg-only dot-dom dot-post-dom dse fix-irreducible flatten-cfg float2int forceattrs \
    function-attrs globaldce globalopt guard-widening gvn-hoist gvn-sink hotcoldsplit indvars \
    infer-alignment inferattrs instcount instnamer internalize ipsccp irce lcssa licm lint \
    loop-deletion loop-distribute loop-flatten loop-fusion loop-idiom loop-instsimplify \
    loop-interchange loop-load-elim loop-predication loop-reduce loop-rotate loop-simplify \
    loop-simplifycfg loop-sink loop-unroll loop-unroll-and-jam loop-unroll-full loop-vectorize \
    loop-versioning lower-atomic lower-expect lower-invoke lower-switch memcpyopt mergefunc \
    mergeicmps mergereturn mldst-motion nary-reassociate newgvn partial-inliner print \
    reassociate reg2mem scalarizer select-optimize simple-loop-unswitch sink slp-vectorizer slsr \
    speculative-execution strip strip-dead-prototypes structurizecfg unify-loop-exits \
    unreachableblockelim vector-combine view-cfg";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PipelineError {
    pub message: String,
    /// The bytes at fault.
    pub span: Range<usize>,
}

impl fmt::Display for PipelineError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for PipelineError {}

impl Pipeline {
    /// An empty text is a pipeline that does nothing.
    pub fn parse(text: &str) -> Result<Pipeline, PipelineError> {
        let mut parser = Parser { text, start: 0, at: 0 };
        // It may have been copied from an `opt` command.
        let flag = ["-passes=", "--passes="].into_iter().find(|it| parser.rest().starts_with(it));
        parser.at += flag.map_or(0, str::len);
        parser.start = parser.at;
        let (mut lowers, mut imported_steps, mut invocations) = (false, None, Vec::new());
        // The groups that are open, outermost first. They are checked, but each pass runs on the
        // whole module in turn, whatever group it is in.
        let (mut open, mut in_cgscc) = (Vec::new(), None);
        while !parser.rest().is_empty() {
            let (span, outer) = (parser.word(), open.last().copied());
            let name = &text[span.clone()];
            let misplaced = |message| PipelineError { message, span: span.clone() };
            if let Some(inner) = Level::named(name) {
                parser.open_group()?;
                Level::admit_group(outer, inner).map_err(misplaced)?;
                open.push(inner);
                continue;
            }
            if name == IMPORTED {
                if imported_steps.replace(parser.count()?).is_some() || !invocations.is_empty() {
                    return Err(misplaced("`imported` can only come before every pass".into()));
                }
            } else if name != lower::PASS_NAME {
                invocations.extend(parser.invocation(span.clone())?);
            } else if std::mem::replace(&mut lowers, true) || !invocations.is_empty() {
                return Err(misplaced(
                    "`lower` turns the source into IR, so it can only come first".into(),
                ));
            }
            Level::admit_pass(outer, name).map_err(misplaced)?;
            if open.contains(&Level::Cgscc) {
                Level::admit_in_cgscc(&mut in_cgscc, name).map_err(misplaced)?;
            }
            while !open.is_empty() && parser.eat(')') {
                open.pop();
            }
            in_cgscc = in_cgscc.filter(|_| open.contains(&Level::Cgscc));
            if !parser.eat(',') && !parser.rest().is_empty() {
                return Err(parser.expected("`,` before the next pass"));
            }
        }
        if !open.is_empty() {
            return Err(parser.expected("`)`"));
        }
        Ok(Pipeline { lowers, imported_steps, invocations })
    }
}

struct Parser<'t> {
    text: &'t str,
    /// Where the first pass is.
    start: usize,
    at: usize,
}

impl<'t> Parser<'t> {
    /// What is left, from the next character that is not a space.
    fn rest(&mut self) -> &'t str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, mark: char) -> bool {
        let is_next = self.rest().starts_with(mark);
        self.at += usize::from(is_next);
        is_next
    }

    fn word(&mut self) -> Range<usize> {
        let rest = self.rest();
        let start = self.at;
        self.at +=
            rest.find(|c: char| c.is_whitespace() || ",;<>()=".contains(c)).unwrap_or(rest.len());
        start..self.at
    }

    fn expected(&mut self, what: &str) -> PipelineError {
        let mut span = self.word();
        if span.is_empty() {
            span.end += self.rest().chars().next().map_or(0, char::len_utf8);
        }
        let message = match &self.text[span.clone()] {
            "" => format!("expected {what}, but the pipeline ends"),
            found => format!("expected {what}, but found `{found}`"),
        };
        PipelineError { message, span }
    }

    /// The `<3>` of `imported<3>`.
    fn count(&mut self) -> Result<usize, PipelineError> {
        let digits = self.eat('<').then(|| self.word());
        let count = digits.and_then(|digits| self.text[digits].parse().ok());
        let count = count.filter(|_| self.eat('>'));
        count.ok_or_else(|| self.expected("a number of steps, as in `imported<3>`"))
    }

    /// Reads what follows the name of a group, up to its first pass.
    fn open_group(&mut self) -> Result<(), PipelineError> {
        // `opt -print-pipeline-passes` writes options here, as in `function<eager-inv>(…)`. They
        // only say when LLVM throws its analyses away.
        if self.eat('<') {
            while !self.word().is_empty() && self.eat(';') {}
            if !self.eat('>') {
                return Err(self.expected("`>`"));
            }
        }
        if self.eat('(') { Ok(()) } else { Err(self.expected("`(` and the passes to run")) }
    }

    /// `None` for what `opt` needs to be told and we do not.
    fn invocation(&mut self, span: Range<usize>) -> Result<Option<Invocation>, PipelineError> {
        let name = &self.text[span.clone()];
        let whole = PASSES.iter().find(|pass| pass.name == name).map(|&pass| (pass, None));
        let alone =
            || rules().find(|(_, rule)| rule.id == name).map(|(pass, rule)| (pass, Some(rule)));
        let Some((pass, only)) = whole.or_else(alone) else {
            return match name {
                "" => Err(self.expected("the name of a pass")),
                "verify" => Ok(None),
                "require" if self.eat('<') && !self.word().is_empty() && self.eat('>') => Ok(None),
                _ => Err(PipelineError {
                    message: unknown_pass(name, &self.text[self.start..]),
                    span,
                }),
            };
        };

        let mut invocation = Invocation::new(pass, only);
        let mut chosen = Vec::new();
        if self.eat('<') {
            while !self.eat('>') {
                let span = self.word();
                match &self.text[span.clone()] {
                    "" => return Err(self.expected("an option or `>`")),
                    "only" => chosen.push(self.rule_of(pass)?.id),
                    "without" => invocation.options.allow(self.rule_of(pass)?, false),
                    _ => self.knob(span, pass, &mut invocation.options)?,
                }
                if !self.eat(';') && !self.rest().starts_with('>') {
                    return Err(self.expected("`;` or `>`"));
                }
            }
        }
        for rule in
            pass.rules.iter().filter(|rule| !chosen.is_empty() && !chosen.contains(&rule.id))
        {
            invocation.options.allow(rule, false);
        }
        Ok(Some(invocation))
    }

    /// The `=RULE` after `only` or `without`.
    fn rule_of(&mut self, pass: &Pass) -> Result<&'static Rule, PipelineError> {
        if !self.eat('=') {
            return Err(self.expected("`=` and the id of a rule"));
        }
        let span = self.word();
        let id = &self.text[span.clone()];
        pass.rules.iter().copied().find(|rule| rule.id == id).ok_or_else(|| {
            let advice = suggestion(id, pass.rules.iter().map(|rule| rule.id)).unwrap_or_default();
            PipelineError { message: format!("{} has no rule `{id}`{advice}", pass.name), span }
        })
    }

    fn knob(
        &mut self,
        span: Range<usize>,
        pass: &Pass,
        options: &mut Options,
    ) -> Result<(), PipelineError> {
        let (written, knobs) = (&self.text[span.clone()], pass.knobs());
        // sroa has two words where other passes have `knob` and `no-knob`.
        let is_sroas = written == "modify-cfg" && pass.name == "sroa";
        let written = if is_sroas { "no-preserve-cfg" } else { written };
        let name = written.strip_prefix("no-").unwrap_or(written);
        let known =
            knobs.iter().find(|knob| knob.id == if knob.is_switch { name } else { written });
        let Some(knob) = known else {
            if (pass.name, written) == ("early-cse", "memssa") {
                let message = "`early-cse<memssa>` needs LLVM's MemorySSA, which Phiscope does \
                               not have; write `early-cse`, which assumes that every write may \
                               change all of memory";
                return Err(PipelineError { message: message.into(), span });
            }
            let ids: Vec<_> = knobs.iter().map(|knob| knob.id).collect();
            let advice = match suggestion(name, ids.iter().copied()) {
                Some(advice) => advice,
                None if ids.is_empty() => "; it takes only `only=RULE` and `without=RULE`".into(),
                None => format!("; its options are {}", ids.join(", ")),
            };
            return Err(PipelineError {
                message: format!("{} has no option `{written}`{advice}", pass.name),
                span,
            });
        };
        if knob.is_switch {
            options.set(knob, u32::from(name == written));
            return Ok(());
        }
        let number = self.eat('=').then(|| self.word());
        match number.clone().and_then(|digits| self.text[digits].parse().ok()) {
            Some(value) => options.set(knob, value),
            None => {
                let message =
                    format!("`{name}` takes a whole number, as in `{name}={}`", knob.default);
                return Err(PipelineError { message, span: number.unwrap_or(span) });
            }
        }
        Ok(())
    }
}

fn unknown_pass(name: &str, pipeline: &str) -> String {
    let passes = || PASSES.iter().map(|pass| pass.name);
    let ours = passes().collect::<Vec<_>>().join(", ");
    if OTHER_LLVM_PASSES.split(' ').any(|other| other == name) {
        return format!(
            "`{name}` is part of LLVM, but Phiscope does not have it; the passes here are {ours}. \
             To step through LLVM's own, run `{}` and open passes.log",
            log_command(pipeline, name)
        );
    }
    let advice = suggestion(name, passes().chain(rules().map(|(_, rule)| rule.id)));
    format!(
        "there is no pass or rule `{name}`{}",
        advice.unwrap_or(format!("; the passes are {ours}"))
    )
}

fn suggestion<'a>(written: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    // No name is this long, and comparing takes time in proportion.
    let written = written.chars().take(100).collect::<String>().to_lowercase();
    let distance = |name: &str| match name.starts_with(&written) && written.len() > 3 {
        true => 1,
        false => strsim::damerau_levenshtein(&written, name),
    };
    let (distance, nearest) = names.map(|name| (distance(name), name)).min()?;
    (distance <= nearest.len() / 2).then(|| format!("; did you mean `{nearest}`?"))
}

/// `pipeline` with `lower` at its start, or without.
pub fn with_lowering(pipeline: &str, lowers: bool) -> String {
    let (first, rest) = pipeline.split_once(',').unwrap_or((pipeline, ""));
    let passes = if first.trim() == "lower" { rest } else { pipeline };
    match passes.trim() {
        passes if !lowers => passes.to_owned(),
        "" => "lower".to_owned(),
        passes => format!("lower,{passes}"),
    }
}
