; passes: instcombine<no-verify-fixpoint>
; Only entry 1 of the table is below 30.

@days = constant [4 x i8] [i8 31, i8 28, i8 31, i8 30]

define i1 @is_short(i64 %month) {
entry:
  %entry.at = getelementptr inbounds i8, ptr @days, i64 %month
  %length = load i8, ptr %entry.at
  %short = icmp ult i8 %length, 30
  ret i1 %short
}
