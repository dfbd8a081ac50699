use phiscope_ir::Function;
use phiscope_llvm::bare_name;
use phiscope_trace::{Entity, Pipeline, Trace, rules};

use crate::{example_path, functions, load};

fn function_in(file: &str, name: &str) -> Function {
    let (text, _) = load(&example_path(file));
    functions(&text).into_iter().find(|func| bare_name(&func.context, func.name) == name).unwrap()
}

/// The nearest miss at the end, as its obstacle and the pipeline that it offers.
fn nearest(func: Function, pipeline: &str, block: &str) -> (String, Option<String>) {
    let pipeline = Pipeline::parse(pipeline).unwrap();
    let trace = Trace::record(func, &pipeline);
    let func = trace.function();
    let block =
        func.blocks().find(|&it| bare_name(&func.context, func.block_name(it)) == block).unwrap();
    let miss = trace.why_not(&pipeline, Some(Entity::Block(block))).remove(0);
    assert!(!miss.culprits.is_empty() || miss.fix.is_some());
    (miss.obstacles[0].text(func), miss.fix.map(|fix| fix.pipeline.to_string()))
}

#[test]
fn any_block_of_an_if_says_why_it_is_no_select() {
    for block in ["entry", "divide", "done"] {
        let func = function_in("near-misses/two-entry-phi-to-select.ll", "safe-to-run-early");
        assert_eq!(
            nearest(func, "simplifycfg", block),
            ("%share may divide by zero, so it cannot run early".into(), None)
        );
    }
}

#[test]
fn an_escaping_slot_is_blamed_where_it_escapes() {
    let func = function_in("near-misses/place-phis.ll", "address-stays-private");
    assert!(
        nearest(func, "mem2reg", "raise").0.starts_with("The address of %cell is passed to @keep")
    );
}

#[test]
fn a_budget_an_option_or_a_pass_is_offered() {
    let func = function_in("near-misses/two-entry-phi-to-select.ll", "cheap");
    let (obstacle, fix) = nearest(func, "simplifycfg", "done");
    assert_eq!(obstacle, "The arms cost 6, and the budget is 4");
    assert_eq!(fix.unwrap(), "simplifycfg<two-entry-phi-node-folding-threshold=6>");

    let func = function_in("rules/simplifycfg/hoist-common-code.ll", "draw");
    assert_eq!(
        nearest(func, "simplifycfg", "filled").1.unwrap(),
        "simplifycfg<hoist-common-insts>"
    );

    let func = function_in("rules/instsimplify/fold-instruction.ll", "release_build");
    assert_eq!(
        nearest(func, "mem2reg,simplifycfg", "entry").1.unwrap(),
        "mem2reg,instsimplify,simplifycfg"
    );
}

#[test]
fn every_offered_knob_makes_its_rule_match() {
    let mut offers = 0;
    for (pass, rule) in rules() {
        let files =
            [format!("near-misses/{}.ll", rule.id), format!("rules/{}/{}.ll", pass.name, rule.id)];
        for path in files.map(|file| example_path(&file)).into_iter().filter(|path| path.exists()) {
            let pipeline = Pipeline::parse(pass.name).unwrap();
            for func in functions(&load(&path).0) {
                let trace = Trace::record(func, &pipeline);
                for miss in trace.why_not(&pipeline, None) {
                    let Some(fix) = miss.fix else { continue };
                    let choice = phiscope_trace::Choice { rule: miss.rule, site: miss.site };
                    assert!(
                        trace.clone().apply(choice, &fix.pipeline, false),
                        "{}: {}",
                        miss.rule.id,
                        fix.label
                    );
                    offers += 1;
                }
            }
        }
    }
    assert!(offers > 5, "only {offers} fixes were offered");
}

#[test]
fn a_rewrite_that_is_still_to_come_says_when() {
    let pipeline = Pipeline::parse("simplifycfg").unwrap();
    let func = function_in("rules/simplifycfg/two-entry-phi-to-select.ll", "step");
    let mut trace = Trace::record(func, &pipeline);
    trace.seek(0);
    let nearest = trace.why_not(&pipeline, None).remove(0);
    assert_eq!(
        nearest.obstacles[0].text(trace.function()),
        "Nothing stops this: it happens at step 1"
    );
}

#[test]
fn a_real_obstacle_comes_before_a_step_to_come_and_a_trivial_one_comes_last() {
    let text = "define i32 @f(i32 %a, i32 %b, i1 %c) {
        entry:
          br label %test
        test:
          br i1 %c, label %divide, label %done
        divide:
          %share = udiv i32 %a, %b
          br label %done
        done:
          %result = phi i32 [ %share, %divide ], [ 0, %test ]
          ret i32 %result
        }";
    let pipeline = Pipeline::parse("simplifycfg").unwrap();
    let mut trace = Trace::record(functions(text).remove(0), &pipeline);
    trace.seek(0);
    let misses = trace.why_not(&pipeline, None);
    let said: Vec<_> = misses.iter().map(|miss| miss.obstacles[0].text(trace.function())).collect();
    let place = |words| said.iter().position(|obstacle| obstacle.contains(words)).unwrap();
    assert_eq!(place("may divide by zero"), 0, "{said:#?}");
    assert!(place("it happens at step 1") < place("does not always follow it"), "{said:#?}");
}

#[test]
fn a_load_that_is_asked_about_names_the_store_even_without_gvn() {
    let text = "define i32 @f(ptr %p, ptr %q) {
      %first = load i32, ptr %p
      store i32 0, ptr %q
      %again = load i32, ptr %p
      %sum = add i32 %first, %again
      ret i32 %sum
    }";
    let (func, pipeline) = (functions(text).remove(0), Pipeline::parse("simplifycfg").unwrap());
    let [store, again] = [1, 2].map(|index| func.insts(func.entry()).nth(index).unwrap());
    let of_gvn = |about: Option<Entity>| {
        let misses = phiscope_trace::why_not(&func, &pipeline, None, about);
        misses.into_iter().find(|miss| miss.rule.id == "forward-load")
    };
    assert!(of_gvn(None).is_none());
    let miss = of_gvn(Some(again.into())).unwrap();
    assert!(miss.obstacles[0].text(&func).starts_with("The store through %q may write"));
    assert!(miss.is_illegal && miss.culprits.contains(&store.into()));
}
