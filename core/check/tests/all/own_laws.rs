//! A user's law is judged as two functions, and applied as two patterns. These tests look for a
//! difference between the two, which would let a law that was upheld make a wrong step.

use phiscope_check::{Surroundings, Verdict, check_pair};
use phiscope_llvm::print_function;
use phiscope_trace::Pipeline;
use phiscope_trace::own_law::{OwnLaw, SAMPLE};

use crate::functions;

fn verdict(law: &str) -> Verdict {
    let [source, target] = &functions(law)[..] else { panic!("{law}") };
    check_pair(source, target, &Surroundings::default())
}

#[test]
fn the_sample_is_proved() {
    assert!(matches!(verdict(SAMPLE), Verdict::Proved));
}

/// A function of up to `most` instructions on `i2`, each of which uses the one before.
fn random_function(name: &str, most: usize, random: &mut fastrand::Rng) -> String {
    const OPERATIONS: [&str; 12] = [
        "add",
        "add nsw",
        "add nuw",
        "sub",
        "mul",
        "udiv",
        "shl",
        "lshr exact",
        "and",
        "or",
        "or disjoint",
        "xor",
    ];
    let mut values = ["%x", "%y", "0", "1", "2", "3"].map(String::from).to_vec();
    let (mut body, mut last) = (String::new(), "%x".to_owned());
    for index in 0..random.usize(usize::from(name != "tgt")..=most) {
        let mut operands = [last, random.choice(&values).unwrap().clone()];
        operands.rotate_left(usize::from(random.u8(..4) == 0));
        let operation = random.choice(OPERATIONS).unwrap();
        last = format!("%v{index}");
        body += &format!("  {last} = {operation} i2 {}\n", operands.join(", "));
        values.push(last.clone());
    }
    let promise = if name == "f" { "noundef " } else { "" };
    format!("define i2 @{name}(i2 {promise}%x, i2 %y) {{\nentry:\n{body}  ret i2 {last}\n}}\n")
}

#[test]
fn a_law_that_is_proved_makes_no_wrong_step() {
    let mut random = fastrand::Rng::with_seed(17);
    let programs =
        Vec::from_iter((0..150).flat_map(|_| functions(&random_function("f", 6, &mut random))));
    let (mut laws, mut steps) = (0, 0);
    for _ in 0..1500 {
        let text = random_function("src", 2, &mut random) + &random_function("tgt", 1, &mut random);
        let Ok(law) = OwnLaw::read(&text, true) else { continue };
        if !matches!(verdict(&text), Verdict::Proved) {
            continue;
        }
        laws += 1;
        let mut pipeline = Pipeline::parse("own-law").unwrap();
        pipeline.set_law(law);
        for before in functions(&text).iter().take(1).chain(&programs) {
            let mut after = before.clone();
            if pipeline.run(&mut after).unwrap() > 0 {
                steps += 1;
                let verdict = check_pair(before, &after, &Surroundings::default());
                let [before, after] = [before, &after].map(print_function);
                assert!(matches!(verdict, Verdict::Proved), "{text}{before}{after}");
            }
        }
    }
    assert!(laws > 50 && steps > 300, "{laws} laws made {steps} steps");
}

#[test]
fn what_a_pattern_cannot_say_is_refused() {
    let target = "define i8 @tgt(i8 %x, i8 %y) {\n  ret i8 %x\n}";
    let source = |parameters: &str, body: &str| {
        format!("define i8 @src({parameters}) {{\n{body}\n  ret i8 %r\n}}\n{target}")
    };
    let plain = |body: &str| source("i8 %x, i8 %y", body);
    let cases = [
        (source("i8 noundef %x, i8 %y", "%r = or i8 %x, 0"), "`@src` has an attribute"),
        (source("i8 %x", "%r = or i8 %x, 0"), "`@src` is `i8 (i8)`, but"),
        (plain("%r = freeze i8 %x"), "cannot have `%r = freeze i8 %x`"),
        (plain("%r = or i8 %x, undef"), "the constant `undef`"),
        (plain("%q = udiv i8 1, %y\n%r = mul i8 %x, %y"), "does not use `%q = udiv i8 1, %y`"),
        (plain("%r = or i8 %y, 0"), "`@tgt` uses `%x`, and `@src` does not"),
        (plain("%r = or i8 %x, 0\nbr label %next\nnext:"), "must be one block"),
        (plain("%r = sum i8 %x, 0"), "line 2: "),
        (
            SAMPLE
                .replace("i32", "float")
                .replace("mul float %x, 4", "fadd float %x, %x")
                .replace("shl float %x, 2", "fadd nsz float %x, %x"),
            "only `nnan` and `ninf`",
        ),
        (target.to_owned(), "no function `@src`"),
    ];
    for (text, cause) in cases {
        let fault = OwnLaw::read(&text, true).err().unwrap_or_default();
        assert!(fault.contains(cause), "{text}\n{fault}");
    }
}
