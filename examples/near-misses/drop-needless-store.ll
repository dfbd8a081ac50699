; passes: drop-needless-store

; %q may be the same address as %p, and then the load reads the 0.
define i32 @not-read(ptr %p, ptr %q, i32 %n) {
entry:
  store i32 0, ptr %p
  %seen = load i32, ptr %q
  store i32 %n, ptr %p
  ret i32 %seen
}
