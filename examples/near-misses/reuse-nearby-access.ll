; passes: reuse-nearby-access

; %q may be the same address as %p.
define i32 @not-overwritten(ptr %p, ptr %q, i32 %n) {
entry:
  store i32 %n, ptr %p
  store i32 0, ptr %q
  %again = load i32, ptr %p
  ret i32 %again
}
