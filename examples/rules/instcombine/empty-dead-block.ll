; passes: instcombine<no-verify-fixpoint>
; %debug never runs. Its code goes, but its edges stay for simplifycfg to remove.

declare void @log_value(i32)

define i32 @quietly(i32 %n) {
entry:
  br i1 false, label %debug, label %go

debug:
  call void @log_value(i32 %n)
  br label %go

go:
  ret i32 %n
}
