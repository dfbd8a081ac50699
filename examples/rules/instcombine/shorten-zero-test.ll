; passes: instcombine<no-verify-fixpoint>
; With bit 2 set, the flags cannot be 0, and nothing else about them matters.

define i1 @has_no_flags(i32 %old, i1 %urgent) {
entry:
  br i1 %urgent, label %set, label %join

set:
  %new = or i32 %old, 4
  br label %join

join:
  %flags = phi i32 [ %old, %entry ], [ %new, %set ]
  %none = icmp eq i32 %flags, 0
  ret i1 %none
}
