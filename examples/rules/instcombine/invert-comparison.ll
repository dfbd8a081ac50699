; passes: instcombine<no-verify-fixpoint>
; Only a branch uses %more, so it can test n == 0 and exchange its targets.

define i32 @share(i32 %total, i32 %n) {
entry:
  %more = icmp ne i32 %n, 0
  br i1 %more, label %some, label %none

some:
  ret i32 %total

none:
  ret i32 0
}
