; passes: rewrite-float

; No double is exactly one tenth, and 3.0 * 0.1 is not the double that is nearest to 0.3.
define double @exact(double %x) {
entry:
  %tenth = fdiv double %x, 10.0
  ret double %tenth
}
