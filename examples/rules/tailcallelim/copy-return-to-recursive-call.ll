; passes: tailcallelim
; A front end gives a function one `ret`, so the call is followed by a jump.
define ptr @last(ptr %node) {
entry:
  %next = load ptr, ptr %node
  %end = icmp eq ptr %next, null
  br i1 %end, label %done, label %again

again:
  %found = call ptr @last(ptr %next)
  br label %done

done:
  %result = phi ptr [ %node, %entry ], [ %found, %again ]
  ret ptr %result
}
