//! Manual mode: every rewrite that could be made now, for the user to choose from.

use phiscope_analysis::Analyses;
use phiscope_ir::Function;
use phiscope_rules::{Explanation, Finding, PassState, Rule, Search, Site, rules};
use rustc_hash::FxHashSet;

use crate::Pipeline;
use crate::trace::name_of_place;

/// A rewrite that applies.
pub struct Opportunity {
    pub choice: Choice,
    pub explanation: Explanation,
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub rule: &'static Rule,
    pub site: Site,
}

/// Every rule of LLVM's is asked, whatever its pass, unless the pipeline switches it off. The pipeline's
/// own rules come first, and its options hold.
pub fn opportunities(func: &Function, pipeline: &Pipeline) -> Vec<Opportunity> {
    let (state, analyses) = (PassState::of_lone_rule(), Analyses::default());
    let mut found = Vec::new();
    let mut taken = FxHashSet::default();
    for (pass, rule) in
        rules().filter(|(pass, rule)| pass.always_offers(rule) || pipeline.includes(rule))
    {
        let options = pipeline.options_for(rule);
        for site in rule.sites(func).into_iter().filter(|_| options.allows(rule)) {
            if let Finding::Match { rewrite, .. } =
                rule.find(Search::new(func, &options, &state, &analyses).quietly(), site)
                && (!pass.rules_are_alternatives || taken.insert((pass.name, site)))
            {
                found.push(Opportunity {
                    choice: Choice { rule, site },
                    explanation: rewrite.explain(func),
                });
            }
        }
    }
    found.sort_by_key(|it| !pipeline.includes(it.choice.rule));
    found
}

impl Choice {
    /// The name of its place, and how many of the rule's earlier sites have that name too.
    /// With the rule's id, that finds it again in any copy of the function: see [`Choice::named`].
    pub fn name(self, func: &Function) -> (String, usize) {
        let place = self.site.place(func);
        let earlier = self.rule.sites(func).into_iter().take_while(|&site| site != self.site);
        (name_of_place(func, &place), earlier.filter(|site| site.place(func) == place).count())
    }

    pub fn named(func: &Function, rule: &str, place: &str, occurrence: usize) -> Option<Choice> {
        let (_, rule) = phiscope_rules::rule_named(rule)?;
        let mut sites = rule
            .sites(func)
            .into_iter()
            .filter(|site| name_of_place(func, &site.place(func)) == place);
        Some(Choice { rule, site: sites.nth(occurrence)? })
    }
}
