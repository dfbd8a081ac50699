//! Each instruction in `examples/` that ends in `; → x` must simplify to `x`, and each that
//! ends in `; stays` must not simplify.

use phiscope_analysis::values::*;
use phiscope_ir::{DominatorTree, Function, Inst, Int, Value};
use phiscope_llvm::{print_inst, print_value};

fn first_function(text: &str) -> Function {
    phiscope_llvm::read(text).and_then(|module| module.function(0)).unwrap()
}

fn insts(func: &Function) -> impl Iterator<Item = Inst> {
    func.blocks().flat_map(|block| func.insts(block))
}

fn named(func: &Function, name: &str) -> Inst {
    insts(func).find(|&inst| print_inst(func, inst).starts_with(&format!("{name} = "))).unwrap()
}

fn check(text: &str) {
    let module = phiscope_llvm::read(text).unwrap();
    let mut faults = Vec::new();
    for (index, body) in text.split("\ndefine ").skip(1).enumerate() {
        let func = module.function(index).unwrap();
        let tree = DominatorTree::new(&func);
        for (code, comment) in body.lines().filter_map(|line| line.split_once(" ; ")) {
            let Some((name, _)) = code.trim().split_once(" = ") else { continue };
            let simpler = simplify(Query::new(&func).with_dominators(&tree), named(&func, name));
            let got = simpler.map_or("stays".into(), |simpler| {
                format!("→ {}", print_value(&func, simpler.value))
            });
            if got != comment {
                faults.push(format!("{code} ; {comment}, but got: {got}"));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

macro_rules! examples {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(include_str!(concat!("examples/", stringify!($name), ".ll")));
        }
    )*};
}

examples!(integers comparisons control undef floats float_calls vectors calls memory big_endian aggregates);

#[test]
fn facts_use_promises_and_assumptions() {
    let func = first_function(
        "define void @f(ptr align 16 %p, i8 range(i8 -3, 4) %small, i8 %x) {
           %loaded = load i8, ptr %p, !range !0
           %field = getelementptr i8, ptr %p, i64 4
           %wide = sext i8 %small to i32
           call void @may_exit()
           %low = icmp ult i8 %x, 16
           call void @llvm.assume(i1 %low)
           %after = add i8 %x, 1
           ret void
         }
         !0 = !{i8 1, i8 5}",
    );
    let (query, value) = (Query::new(&func), |name| Value::from(named(&func, name)));
    let [_, small, x] = [0, 1, 2].map(|index| Value::from(func.args().nth(index).unwrap()));
    let span = |lower, upper| Some(Range::new(Int::new(8, lower), Int::new(8, upper)));
    assert_eq!(range(query, value("%loaded"), false), span(1, 5));
    assert_eq!(range(query, small, true), span(-3, 4));
    assert!(is_known_non_zero(query, value("%loaded")));
    assert_eq!(sign_bits(query, value("%wide")), 25);
    let field = KnownBits { zeros: Int::new(64, 0b1011), ones: Int::new(64, 0b0100) };
    assert_eq!(known_bits(query, value("%field")), Some(field));
    assert_eq!(range(query.at(named(&func, "%after")), x, false), span(0, 16));
    assert_eq!(range(query.at(named(&func, "%wide")), x, false), Some(Range::full(8)));
}

#[test]
fn conditions_imply_through_and_or_and_not() {
    let func = first_function(
        "define void @f(i8 %x, i1 %p) {
           %small = icmp ult i8 %x, 4
           %large = icmp sgt i8 %x, 9
           %both = select i1 %p, i1 %small, i1 false
           %not = xor i1 %large, true
           ret void
         }",
    );
    let value = |name| Value::from(named(&func, name));
    assert_eq!(implied(&func, value("%both"), true, value("%large")), Some(false));
    assert_eq!(implied(&func, value("%both"), true, value("%not")), Some(true));
    assert_eq!(implied(&func, value("%both"), false, value("%large")), None);
    assert_eq!(implied(&func, value("%large"), true, value("%both")), Some(false));
}

/// Unreachable code may define a value by itself, and a chain may use each link twice.
#[test]
fn cycles_and_shared_operands_end_every_search() {
    let mut text = String::from(
        "define void @f(i1 %c0, i8388608 %huge) {
           ret void
         dead:
           %own = or i8 %own, %own
           %sum = add i8 %sum, 1
           %not = xor i1 %not, true
           %pick = select i1 %not, i1 %pick, i1 %not
           %next = getelementptr inbounds i8, ptr %next, i64 1
           %same = icmp eq ptr %next, null
           %pair = insertvalue {i8, i8} %pair, i8 1, 0
           %part = extractvalue {i8, i8} %pair, 1
           %square = mul i8388608 %huge, %huge
           %is_zero = icmp eq i8388608 %square, %huge\n",
    );
    for link in 0..60 {
        let op = ["and", "or", "mul"][link % 3];
        text += &format!("%c{} = {op} i1 %c{link}, %c{link}\n", link + 1);
    }
    let func = first_function(&(text + "br label %dead }"));
    let query = Query::new(&func);
    for inst in insts(&func) {
        assert_ne!(simplify(query, inst).map(|simpler| simpler.value), Some(inst.into()));
        assert!(known_bits(query, inst.into()).is_none_or(|it| (&it.zeros & &it.ones).is_zero()));
    }
    let (first, last) = (named(&func, "%c1").into(), named(&func, "%c60").into());
    assert_eq!(
        simplify(query, named(&func, "%own")).map(|simpler| simpler.value),
        Some(func.context.poison(phiscope_ir::Type::Int(8)))
    );
    assert!(!is_never_poison(query, last));
    assert_ne!(implied(&func, first, true, last), Some(false));
}
