; passes: instcombine<no-verify-fixpoint>
; The branch can test %go itself.

define i32 @status(i1 %go) {
entry:
  %stop = xor i1 %go, true
  br i1 %stop, label %stopped, label %running

stopped:
  ret i32 0

running:
  ret i32 1
}
