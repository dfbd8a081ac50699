//! The dataflow exercises. Their marks are compared with an oracle that reads the text of a random
//! program itself, and shares no code with the solver.

use std::collections::{BTreeMap, BTreeSet};

use phiscope_exercises::course::{open_page, pose};
use phiscope_exercises::{DataflowPractice, Form, Ideas, Mark, Pose, Posed, random_program};
use phiscope_lesson::{BlockSide, Dataflow, Exercise, Lesson, read};
use phiscope_link::Answer;
use phiscope_scene::Part;
use phiscope_session::{Piece, Session};

use crate::exercises::ask;

const SEEDS: u32 = 25;
const SET_ANALYSES: [&str; 4] =
    ["liveness", "reaching-definitions", "available-expressions", "very-busy-expressions"];

type Set = BTreeSet<String>;

struct Statement {
    /// Its name as a definition, and the variable that it assigns.
    assigns: Option<(String, String)>,
    /// The right side, or the variable that a branch or a return reads.
    reads: String,
}

/// Block `n` is `B{n + 1}`.
struct Oracle {
    analysis: &'static str,
    blocks: Vec<Vec<Statement>>,
    edges: Vec<(usize, usize)>,
}

fn number(label: &str) -> Option<usize> {
    Some(label.strip_prefix('B')?.trim_end_matches([',', '.', ':']).parse::<usize>().ok()? - 1)
}

fn label(block: usize) -> String {
    format!("B{}", block + 1)
}

impl Oracle {
    fn new(analysis: &'static str, program: &str) -> Oracle {
        let (mut blocks, mut edges, mut definitions) = (Vec::<Vec<_>>::new(), Vec::new(), 0);
        for line in program.lines().skip(1) {
            blocks.extend(line.contains(':').then(Vec::new));
            let (block, line) = (blocks.len() - 1, line.rsplit(':').next().unwrap().trim());
            edges.extend(line.split(' ').filter_map(number).map(|to| (block, to)));
            blocks[block].push(match line.split_once(" = ") {
                Some((target, right)) => {
                    definitions += 1;
                    Statement {
                        assigns: Some((format!("d{definitions}"), target.into())),
                        reads: right.into(),
                    }
                }
                None => Statement { assigns: None, reads: line.split(' ').nth(1).unwrap().into() },
            });
        }
        Oracle { analysis, blocks, edges }
    }

    fn is_forward(&self) -> bool {
        !matches!(self.analysis, "liveness" | "very-busy-expressions")
    }

    fn is_must(&self) -> bool {
        self.analysis.ends_with("expressions")
    }

    fn universe(&self) -> Set {
        let fact = |statement: &Statement| match self.analysis {
            "liveness" => Some(statement.assigns.clone().map_or("a".into(), |it| it.1)),
            "reaching-definitions" => Some(statement.assigns.clone()?.0),
            _ => Some(statement.reads.clone()).filter(|right| right.contains(' ')),
        };
        self.blocks.iter().flatten().filter_map(fact).collect()
    }

    /// Whether `fact` holds once the flow has passed `block`. `None` if it is left as it was.
    fn effect(&self, block: usize, fact: &str) -> Option<bool> {
        let effect = |Statement { assigns, reads }: &Statement| {
            let (name, target) = assigns.clone().unwrap_or_default();
            let changes = fact.split(' ').any(|word| word == target).then_some(false);
            let computes = (reads == fact).then_some(true);
            match self.analysis {
                "liveness" => reads.split(' ').any(|word| word == fact).then_some(true).or(changes),
                "available-expressions" => changes.or(computes),
                "very-busy-expressions" => computes.or(changes),
                _ => {
                    let rival = Some((fact.to_owned(), target));
                    self.blocks
                        .iter()
                        .flatten()
                        .any(|it| it.assigns == rival)
                        .then_some(name == fact)
                }
            }
        };
        let mut effects = self.blocks[block].iter().filter_map(effect);
        if self.is_forward() { effects.next_back() } else { effects.next() }
    }

    /// A definition kills all those of its variable, so also itself.
    fn is_ever_killed(&self, block: usize, fact: &str) -> bool {
        let mut assignments = self.blocks[block].iter().filter_map(|it| it.assigns.as_ref());
        assignments.any(|(name, target)| name == fact || fact.split(' ').any(|word| word == target))
    }

    fn sources(&self, block: usize) -> Vec<usize> {
        let flows = self
            .edges
            .iter()
            .map(|&(from, to)| if self.is_forward() { (from, to) } else { (to, from) });
        flows.filter(|flow| flow.1 == block).map(|flow| flow.0).collect()
    }

    /// What each path without a repeated block says about `fact` where the flow leaves `block`.
    fn by_paths(&self, block: usize, fact: &str, path: &[usize]) -> Vec<bool> {
        match self.effect(block, fact) {
            Some(holds) => vec![holds],
            None if path.contains(&block) => Vec::new(),
            None => self.arriving(block, fact, &[path, &[block]].concat()),
        }
    }

    fn arriving(&self, block: usize, fact: &str, path: &[usize]) -> Vec<bool> {
        match &self.sources(block)[..] {
            [] => vec![false],
            sources => {
                sources.iter().flat_map(|&source| self.by_paths(source, fact, path)).collect()
            }
        }
    }

    fn meet(&self, said: &[bool]) -> bool {
        if self.is_must() { !said.contains(&false) } else { said.contains(&true) }
    }

    fn facts(&self, holds: impl Fn(&str) -> bool) -> Set {
        self.universe().into_iter().filter(|fact| holds(fact)).collect()
    }

    /// The value of each variable that is a constant, at the start of each block.
    fn constants(&self) -> BTreeMap<usize, BTreeMap<String, i64>> {
        let mut known = BTreeMap::from([(0, BTreeMap::<String, i64>::new())]);
        for &(from, to) in self.edges.iter().cycle().take(50 * self.edges.len()) {
            let Some(mut values) = known.get(&from).cloned() else { continue };
            for Statement { assigns, reads } in &self.blocks[from] {
                let Some((_, target)) = assigns else { continue };
                let of = |word: &str| word.parse().ok().or(values.get(word).copied());
                let value = match Vec::from_iter(reads.split(' '))[..] {
                    [left, "+", right] => of(left).zip(of(right)).map(|(a, b)| a + b),
                    [left, "-", right] => of(left).zip(of(right)).map(|(a, b)| a - b),
                    [left, "*", right] => of(left).zip(of(right)).map(|(a, b)| a * b),
                    _ => of(reads),
                };
                values.remove(target);
                values.extend(value.map(|value| (target.clone(), value)));
            }
            known
                .entry(to)
                .or_insert(values.clone())
                .retain(|name, old| values.get(name) == Some(old));
        }
        known
    }
}

fn lesson(language: &str, program: &str, blocks: &str) -> Lesson {
    read(&format!("# T\n```{language} program\n{program}\n```\n{blocks}")).unwrap()
}

fn session_on(program: &str) -> Session {
    let lesson = lesson("tac", program, "");
    open_page(&lesson, &lesson.pages[0]).unwrap()
}

/// Sets exercises on one random program, for one analysis.
struct Examination {
    oracle: Oracle,
    program: String,
    session: Session,
}

fn examinations(analyses: &[&'static str]) -> impl Iterator<Item = Examination> {
    (0..SEEDS).map(random_program).flat_map(move |program| {
        analyses.iter().map(move |analysis| Examination {
            oracle: Oracle::new(analysis, &program),
            session: session_on(&program),
            program: program.clone(),
        })
    })
}

impl Examination {
    fn pose(&mut self, asked: &Dataflow, answer: Option<Answer>) -> Result<Posed, String> {
        let exercise = Exercise::Dataflow(self.oracle.analysis.into(), asked.clone());
        ask(&mut self.session, Pose { step: None, exercise, answer })
    }

    #[track_caller]
    fn expect(&mut self, asked: &Dataflow, answer: Answer, is_right: bool) -> Mark {
        let mark = self.pose(asked, Some(answer.clone())).unwrap().mark.unwrap();
        let (analysis, reason) = (self.oracle.analysis, Piece::plain(&mark.reason));
        assert_eq!(
            mark.is_right, is_right,
            "{analysis} {asked:?} {answer:?}: {reason}\n{}",
            self.program
        );
        mark
    }

    /// The paths that a mark names. They must be in the program, and be the edges that it draws.
    fn paths(&mut self, mark: &Mark) -> Vec<Vec<usize>> {
        let reason = Piece::plain(&mark.reason);
        let words = reason.replace(" → ", "→");
        let paths = words.split_whitespace().filter(|word| word.contains('→'));
        let paths = Vec::from_iter(
            paths.map(|path| Vec::from_iter(path.split('→').map(|it| number(it).unwrap()))),
        );
        let named = BTreeSet::from_iter(
            paths.iter().flat_map(|path| path.windows(2).map(|it| (it[0], it[1]))),
        );
        assert!(
            named.iter().all(|edge| self.oracle.edges.contains(edge)),
            "{reason}\n{}",
            self.program
        );

        let subject = self.session.subject(0).unwrap();
        subject.trace.seek(subject.outline.lowering_steps());
        let ids = Vec::from_iter(subject.trace.function().blocks().map(|block| block.as_u32()));
        let place = |id| ids.iter().position(|&other| other == id).unwrap();
        let drawn = mark.annotations.iter().filter_map(|annotation| match annotation.part {
            Part::Edge { from, to } => Some((place(from), place(to))),
            _ => None,
        });
        assert_eq!(BTreeSet::from_iter(drawn), named, "{reason}\n{}", self.program);
        paths
    }
}

fn answer(sets: &[(String, Set)]) -> Answer {
    Answer::Sets(
        sets.iter().map(|(key, facts)| (key.clone(), facts.iter().cloned().collect())).collect(),
    )
}

fn toggled(sets: &[(String, Set)], index: usize, fact: &str) -> Answer {
    let mut sets = sets.to_vec();
    sets[index].1 = &sets[index].1 ^ &Set::from([fact.to_owned()]);
    answer(&sets)
}

#[test]
fn gen_and_kill_must_be_exact_except_for_what_is_both_killed_and_generated() {
    for mut exam in examinations(&SET_ANALYSES) {
        for block in 0..exam.oracle.blocks.len() {
            let asked = Dataflow::GenKill { block: label(block) };
            let with =
                |effect| exam.oracle.facts(|fact| exam.oracle.effect(block, fact) == Some(effect));
            let right = [("gen".into(), with(true)), ("kill".into(), with(false))];
            exam.expect(&asked, answer(&right), true);
            for fact in exam.oracle.universe() {
                let mark = exam.expect(&asked, toggled(&right, 0, &fact), false);
                assert!(Piece::plain(&mark.reason).starts_with(&fact));
                let is_optional =
                    right[0].1.contains(&fact) && exam.oracle.is_ever_killed(block, &fact);
                exam.expect(&asked, toggled(&right, 1, &fact), is_optional);
            }
        }
    }
}

#[test]
fn a_set_is_marked_by_its_paths_and_a_wrong_fact_gets_one_that_refutes_it() {
    let mut witnesses = 0;
    for mut exam in examinations(&SET_ANALYSES) {
        for (block, side) in
            (0..exam.oracle.blocks.len()).flat_map(|it| [(it, BlockSide::In), (it, BlockSide::Out)])
        {
            let (asked, oracle) = (Dataflow::Set { block: label(block), side }, &exam.oracle);
            let is_arriving = (side == BlockSide::In) == oracle.is_forward();
            let said = if is_arriving { Oracle::arriving } else { Oracle::by_paths };
            let right = [(
                side.word().into(),
                oracle.facts(|fact| oracle.meet(&said(oracle, block, fact, &[]))),
            )];
            exam.expect(&asked, answer(&right), true);
            for fact in exam.oracle.universe() {
                let mark = exam.expect(&asked, toggled(&right, 0, &fact), false);
                let (paths, oracle, holds) =
                    (exam.paths(&mark), &exam.oracle, right[0].1.contains(&fact));
                let is_decided_here = !is_arriving && oracle.effect(block, &fact).is_some();
                let needs_witness = holds != oracle.is_must()
                    && !is_decided_here
                    && !oracle.sources(block).is_empty();
                assert!(!needs_witness || paths.len() == 1, "{}", Piece::plain(&mark.reason));
                for mut path in paths {
                    if oracle.is_forward() {
                        path.reverse();
                    }
                    let effect = path[usize::from(is_arriving)..]
                        .iter()
                        .find_map(|&it| oracle.effect(it, &fact));
                    assert!(effect.is_some() || oracle.sources(path[path.len() - 1]).is_empty());
                    assert_eq!(
                        (path[0], effect.unwrap_or(false)),
                        (block, holds),
                        "{}",
                        Piece::plain(&mark.reason)
                    );
                    witnesses += 1;
                }
            }
        }
    }
    assert!(witnesses > 1000, "{witnesses}");
}

#[test]
fn a_round_is_marked_by_the_order_that_its_prompt_gives() {
    for (mut exam, order) in examinations(&SET_ANALYSES).zip(
        [None, Some("text"), Some("postorder"), Some("reverse-postorder"), None].iter().cycle(),
    ) {
        let asked = |round| Dataflow::Round { round, order: order.map(Into::into) };
        let prompt = Piece::plain(&exam.pose(&asked(1), None).unwrap().question.prompt);
        let visits = Vec::from_iter(prompt.split(' ').filter_map(number));
        assert_eq!(BTreeSet::from_iter(&visits).len(), exam.oracle.blocks.len(), "{prompt}");
        let mut sets = vec![exam.oracle.facts(|_| exam.oracle.is_must()); visits.len()];
        for round in 1.. {
            let (before, oracle) = (sets.clone(), &exam.oracle);
            for &block in &visits {
                sets[block] = oracle.facts(|fact| {
                    let said = Vec::from_iter(
                        oracle.sources(block).iter().map(|&it| sets[it].contains(fact)),
                    );
                    oracle.effect(block, fact).unwrap_or(!said.is_empty() && oracle.meet(&said))
                });
            }
            let right =
                Vec::from_iter(visits.iter().map(|&block| (label(block), sets[block].clone())));
            let praise = Piece::plain(&exam.expect(&asked(round), answer(&right), true).reason);
            assert_eq!(praise.contains("fixed point"), sets == before);
            for (visit, &block) in visits.iter().enumerate() {
                for fact in exam.oracle.universe() {
                    let mark = exam.expect(&asked(round), toggled(&right, visit, &fact), false);
                    let (edges, oracle) = (exam.paths(&mark), &exam.oracle);
                    let is_by_meet =
                        oracle.effect(block, &fact).is_none() && !oracle.sources(block).is_empty();
                    assert_eq!(!edges.is_empty(), is_by_meet, "{}", Piece::plain(&mark.reason));
                    for edge in edges {
                        let source = edge[usize::from(!oracle.is_forward())];
                        let brought =
                            if visits[..visit].contains(&source) { &sets } else { &before };
                        assert!(oracle.sources(block).contains(&source));
                        assert_eq!(brought[source].contains(&fact), sets[block].contains(&fact));
                    }
                }
            }
            if sets == before {
                assert!(
                    exam.pose(&asked(round + 1), None).unwrap_err().contains("ends with round")
                );
                break;
            }
        }
    }
}

#[test]
fn a_constant_is_marked_as_another_propagation_finds_it() {
    let mut constants = 0;
    for mut exam in examinations(&["constants"]) {
        for (block, known) in exam.oracle.constants() {
            for variable in ["a", "b", "c"] {
                let asked = Dataflow::Value {
                    block: label(block),
                    side: BlockSide::In,
                    variable: variable.into(),
                };
                let right = known.get(variable);
                let number = right.copied().unwrap_or(0);
                let answers = [
                    (number.to_string(), right.is_some()),
                    ((number + 1).to_string(), false),
                    ("NAC".into(), right.is_none()),
                    ("⊤".into(), false),
                ];
                for (text, is_right) in answers {
                    let mark = exam.expect(&asked, Answer::Value(text), is_right);
                    assert!(exam.paths(&mark).iter().all(|path| path.last() == Some(&block)));
                }
                constants += usize::from(right.is_some());
            }
        }
    }
    assert!(constants > 50, "{constants}");
}

#[test]
fn every_random_program_is_small_has_a_loop_and_gives_every_kind_of_exercise() {
    let (mut programs, mut graphs) = (BTreeSet::new(), BTreeSet::new());
    for seed in 0..300 {
        let program = random_program(seed);
        let Oracle { blocks, edges, .. } = Oracle::new("liveness", &program);
        assert!(
            (5..=7).contains(&blocks.len()) && edges.iter().any(|(from, to)| to < from),
            "{program}"
        );
        assert!(
            (1..blocks.len()).all(|block| edges.iter().any(|&(from, to)| to == block && from < to))
        );
        let mut session = session_on(&program);
        let proposals = ask(&mut session, DataflowPractice);
        let kinds = BTreeSet::from_iter(proposals.iter().map(|it| it.exercise.kind()));
        assert_eq!(Vec::from_iter(kinds), ["gen-kill", "round", "set", "value"], "{program}");
        for proposal in proposals {
            let answer = Some(Answer::Sets(Vec::new()));
            let posed = ask(&mut session, Pose { step: None, exercise: proposal.exercise, answer });
            assert!(
                !posed.unwrap().mark.unwrap().is_right,
                "ticking nothing is right in {program}"
            );
        }
        graphs.insert(edges);
        programs.insert(program);
    }
    assert!(programs.len() == 300 && graphs.len() > 30, "{} graphs", graphs.len());
}

const COUNT: &str = "
int f(int n) {
  int k = -3, i = 0, j = 0;
  double half = 0.5;
  while (i < 10) i = i + 1;
  for (; j < n; j++) {}
  return i * k + j + half;
}";

fn posed_on_c(show: &str, keys: &str, answer: Option<Answer>) -> Result<Posed, String> {
    let lesson =
        lesson("c", COUNT, &format!("```toml show\n{show}\n```\n```toml exercise\n{keys}\n```"));
    pose(&lesson, &lesson.pages[0], answer)
}

#[test]
fn a_value_may_be_spelled_as_any_book_does() {
    let cases: [(_, _, &[&str], &[&str]); 9] = [
        ("constants", "k", &["-3", " − 3", "k = -3", "-3.0"], &["3", "⊥", "-3.5", "j = -3"]),
        ("constants", "half", &["0.5", ".50"], &["0", "nan"]),
        (
            "constants",
            "i",
            &["⊥", "NAC", "not constant", "Bottom", "unknown"],
            &["10", "⊤", "undef", ""],
        ),
        ("signs", "k", &["-", "< 0", "k < 0", "Negative"], &["+", "0", "⊥", "-3"]),
        ("signs", "n", &["⊥", "unknown", "any sign"], &["> 0", "top"]),
        (
            "intervals",
            "i",
            &["[10, 10]", "10", "i in [10,10]", "(9, 11)", "[10..10]"],
            &["[0, 10]", "[10, 10)", "["],
        ),
        (
            "intervals",
            "j",
            &["[0, inf]", "[0, 2147483647]", "[0,+∞)", "j ∈ [0; ∞[", "(-1, infinity)"],
            &["(0, inf)", "[0, -inf]", "⊥"],
        ),
        (
            "intervals",
            "n",
            &["⊥", "[-2147483648, 2147483647]", "[-inf, inf]", "(−∞, +∞)"],
            &["∅", "[inf, inf]"],
        ),
        ("intervals", "k", &["[-3, -3]"], &["(170141183460469231731687303715884105727, 0]"]),
    ];
    for (analysis, variable, right, wrong) in cases {
        let keys = format!(
            "kind = 'value'\nanalysis = '{analysis}'\nblock = 'while.end'\nside = 'out'\nvariable = '{variable}'"
        );
        // `j` gets its interval in the second loop.
        let keys = if variable == "j" { keys.replace("while.end", "for.cond") } else { keys };
        for text in right.iter().chain(wrong) {
            let mark =
                posed_on_c("", &keys, Some(Answer::Value((*text).into()))).unwrap().mark.unwrap();
            assert_eq!(
                mark.is_right,
                right.contains(text),
                "{variable}: {text}: {}",
                Piece::plain(&mark.reason)
            );
        }
    }
}

#[test]
fn the_whole_range_of_an_unsigned_variable_is_bottom() {
    let keys =
        "kind = 'value'\nanalysis = 'intervals'\nblock = 'entry'\nside = 'out'\nvariable = 'n'";
    let lesson = lesson(
        "c",
        "unsigned f(unsigned n) { return n; }",
        &format!("```toml exercise\n{keys}\n```"),
    );
    let is_right = |text: &str| {
        let answer = Some(Answer::Value(text.into()));
        pose(&lesson, &lesson.pages[0], answer).unwrap().mark.unwrap().is_right
    };
    assert_eq!(
        ["[0, inf]", "[0, 4294967295]", "[0, 2147483647]", "[1, inf]"].map(is_right),
        [true, true, false, false]
    );
}

#[test]
fn the_input_of_a_phi_is_not_in_the_gen_set_of_its_block() {
    let program = "A: i = 0\nB: j = φ(i, k)\nk = j + 1\nif k < 9 goto B\nreturn j";
    let keys = "kind = 'gen-kill'\nanalysis = 'liveness'\nblock = 'B'";
    let lesson = lesson("tac", program, &format!("```toml exercise\n{keys}\n```"));
    let given = answer(&[("gen".into(), Set::from(["i".to_owned()])), ("kill".into(), Set::new())]);
    let mark = pose(&lesson, &lesson.pages[0], Some(given)).unwrap().mark.unwrap();
    assert!(Piece::plain(&mark.reason).contains("that use is on the edge"), "{mark:?}");
}

#[test]
fn an_answer_means_the_same_in_every_notation() {
    let keys = "kind = 'gen-kill'\nanalysis = 'very-busy-expressions'\nblock = 'while.body'";
    let given = Answer::Sets(vec![("gen".into(), vec!["i + 1".into()])]);
    for (notation, name) in [("simple", "i + 1"), ("llvm", "%i + 1"), ("names", "i + 1")] {
        let posed =
            posed_on_c(&format!("notation = '{notation}'"), keys, Some(given.clone())).unwrap();
        let Form::Sets { facts, .. } = posed.question.form else { panic!("it has sets") };
        assert_eq!((&*facts[0].key, &*facts[0].name), ("i + 1", name));
        assert!(posed.mark.unwrap().is_right);
    }
    let stranger = Answer::Sets(vec![("gen".into(), vec!["i + 2".into()])]);
    let mark = posed_on_c("", keys, Some(stranger)).unwrap().mark.unwrap();
    assert_eq!(Piece::plain(&mark.reason), "There is no expression i + 2 here.");
}

#[test]
fn an_exercise_that_cannot_be_set_says_why() {
    let cases = [
        ("kind = 'round'\nround = 1\nanalysis = 'life'", "There are liveness"),
        ("kind = 'round'\nround = 1\nanalysis = 'signs'", "values and not sets"),
        ("kind = 'round'\nround = 1\nanalysis = 'liveness'\norder = 'worklist'", "must be one of"),
        ("kind = 'gen-kill'\nblock = 'entry'\nanalysis = 'dominators'", "only itself"),
        ("kind = 'gen-kill'\nblock = 'b'\nanalysis = 'liveness'", "no block %b"),
        (
            "kind = 'value'\nblock = 'entry'\nside = 'in'\nvariable = 'i'\nanalysis = 'liveness'",
            "constants, signs",
        ),
        (
            "kind = 'value'\nblock = 'entry'\nside = 'in'\nvariable = 'z'\nanalysis = 'signs'",
            "no variable `z`",
        ),
    ];
    for (keys, cause) in cases {
        let refusal = posed_on_c("", keys, None).unwrap_err();
        assert!(refusal.contains(cause), "{keys}: {refusal}");
    }
}

#[test]
fn every_idea_about_the_examples_can_be_set() {
    let mut ideas = 0;
    for file in
        ["examples/*.ll", "examples/awkward/*.ll"].into_iter().flat_map(phiscope_test_files::files)
    {
        let lesson = lesson("llvm", &file.text, "");
        let Ok(mut session) = open_page(&lesson, &lesson.pages[0]) else { continue };
        for idea in ask(&mut session, Ideas) {
            ideas += usize::from(matches!(idea.exercise, Exercise::Dataflow(..)));
            let answer = Some(Answer::Sets(Vec::new()));
            let posed =
                ask(&mut session, Pose { step: idea.step, exercise: idea.exercise, answer });
            assert!(!posed.unwrap().mark.unwrap().is_right, "{}", file.stem());
        }
    }
    assert!(ideas > 20, "{ideas}");
}
