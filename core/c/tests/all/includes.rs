//! Headers, which come from the resolver and from nowhere else.

use phiscope_c::{Header, Include, Options, lower};

use crate::{assert_holds, outcome};

fn with_headers<T>(headers: &[(&str, &str)], act: impl FnOnce(&Options) -> T) -> T {
    let resolver = |include: Include| {
        let found = headers.iter().find(|(name, _)| *name == include.name);
        Ok(found.map(|&(name, text)| Header {
            path: name.into(),
            identity: name.into(),
            text: text.into(),
        }))
    };
    act(&Options { resolver: &resolver, ..Options::default() })
}

fn value(headers: &[(&str, &str)], source: &str, expected: i32) {
    assert_holds(
        &with_headers(headers, |it| outcome(source, it)),
        &format!("@x = global i32 {expected}\n"),
    );
}

#[test]
fn a_header_with_no_guard_is_read_each_time() {
    value(
        &[("n.h", "+ N")],
        "int x = 0\n#define N 1\n#include \"n.h\"\n#define N 20\n#include \"n.h\"\n;",
        21,
    );
}

#[test]
fn headers_may_include_each_other() {
    let a = "#ifndef A\n#define A\n#include \"b.h\"\nenum { a = b + 1 };\n#endif";
    let b = "#pragma once\n#include \"a.h\"\nenum { b = 4 };";
    value(&[("a.h", a), ("b.h", b)], "#include \"a.h\"\n#include \"b.h\"\nint x = a;", 5);
}

#[test]
fn a_header_first_named_in_a_dead_branch_still_comes() {
    let source = "#if 0\n#include \"once.h\"\n#endif\n#include \"once.h\"\nint x = __LINE__ + one;";
    value(&[("once.h", "#pragma once\n\nenum { one = __LINE__ - 2 };")], source, 6);
}

#[test]
fn a_header_may_name_the_next() {
    let headers = [("a.h", "#define NEXT \"b.h\""), ("b.h", "int x = 3;")];
    value(&headers, "#define FIRST <a.h>\n#include FIRST\n#include NEXT", 3);
}

#[test]
fn a_header_that_includes_itself_forever_is_refused() {
    let text = with_headers(&[("a.h", "#include \"a.h\"")], |it| outcome("#include \"a.h\"", it));
    assert_holds(&text, "a.h:1:1: includes nest deeper than the limit");
}

#[test]
fn a_header_that_includes_itself_twice_is_refused_before_it_multiplies() {
    let twice = "#include \"a.h\"\n#include \"a.h\"";
    assert_holds(&with_headers(&[("a.h", twice)], |it| outcome(twice, it)), "5000 includes");
}

#[test]
fn a_fault_in_a_header_is_underlined_at_its_include() {
    let source = "int a;\n#include \"bad.h\"\n";
    let error = with_headers(&[("bad.h", "\nint b = c;")], |it| lower(source, it)).unwrap_err();
    assert_holds(&error.to_string(), "bad.h:2:9: `c` is not declared");
    assert_eq!(&source[error.span.range()], "#include \"bad.h\"");
}

#[test]
fn no_file_is_read_behind_the_resolver() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/include/float.h");
    let lowered = |source: String| outcome(&source, &Options::default());
    assert_holds(&lowered(format!("#include \"{path}\"")), "cannot find");
    assert_holds(&lowered(format!("#include_next \"{path}\"")), "is not supported");
    assert_holds(&lowered(format!("char a[] = {{\n#embed \"{path}\"\n}};")), "is not supported");
    assert_holds(
        &lowered(format!("#if !__has_include(\"{path}\")\nint absent;\n#endif")),
        "@absent",
    );
}

#[test]
fn every_standard_header_can_be_included_with_the_others() {
    let names = "alloca assert ctype errno fcntl float inttypes iso646 limits locale math setjmp \
                 signal stdalign stdarg stdbool stddef stdint stdio stdlib stdnoreturn string \
                 strings sys/types time uchar unistd wchar wctype";
    let includes: String = names.split(' ').map(|name| format!("#include <{name}.h>\n")).collect();
    value(&[], &format!("{includes}{includes}int x = sizeof(max_align_t);"), 32);
}

#[test]
fn a_file_saved_on_windows_reads_like_any_other() {
    value(&[], "\u{feff}#define N \\\r\n 4\r\n// caf\u{fffd}\r\nint x = N + __LINE__;\r\n", 8);
}

#[test]
fn so_does_one_with_bare_carriage_returns_or_no_break_spaces() {
    value(&[], "// four\r#define N 4\rint x = N;\r", 4);
    value(&[], "\u{a0}int\u{a0}x =\u{a0}2\u{a0}* sizeof \"\u{a0}\";", 6);
}
