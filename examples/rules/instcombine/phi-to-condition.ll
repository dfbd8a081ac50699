; passes: instcombine<no-verify-fixpoint>
; %flag is true exactly when %ok is.

define i1 @copy(i1 %ok) {
entry:
  br i1 %ok, label %yes, label %no

yes:
  br label %join

no:
  br label %join

join:
  %flag = phi i1 [ true, %yes ], [ false, %no ]
  ret i1 %flag
}
