; passes: remove-undefined-predecessor

declare ptr @find()
declare void @check(i1)

; @check may exit before the load from null is reached.
define i32 @surely-reached(i1 %present) {
entry:
  br i1 %present, label %search, label %use

search:
  %found = call ptr @find()
  br label %use

use:
  %item = phi ptr [ null, %entry ], [ %found, %search ]
  call void @check(i1 %present)
  %field = load i32, ptr %item
  ret i32 %field
}
