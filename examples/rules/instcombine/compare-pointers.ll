; passes: instcombine<no-verify-fixpoint>
; Only the null pointer has the number 0.

define i1 @is_null(ptr %p) {
entry:
  %number = ptrtoint ptr %p to i64
  %none = icmp eq i64 %number, 0
  ret i1 %none
}
