; passes: sroa

declare void @work()
declare i32 @personality(...)

; The phi is also stored through.
define i32 @only-loaded(ptr %other, i1 %far) {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  br i1 %far, label %switch, label %read

switch:
  br label %read

read:
  %place = phi ptr [ %a, %entry ], [ %other, %switch ]
  %value = load i32, ptr %place
  store i32 0, ptr %place
  ret i32 %value
}

; @work may write to %other, and nothing can follow it in its block.
define i32 @room-in-predecessors(ptr %other, i1 %far) personality ptr @personality {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  br i1 %far, label %switch, label %read

switch:
  invoke void @work() to label %read unwind label %failed

read:
  %place = phi ptr [ %a, %entry ], [ %other, %switch ]
  %value = load i32, ptr %place
  ret i32 %value

failed:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

; The store changes %a after the predecessors have run.
define i32 @no-write-between(ptr %other, i1 %far) {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  br i1 %far, label %switch, label %read

switch:
  br label %read

read:
  %place = phi ptr [ %a, %entry ], [ %other, %switch ]
  store i32 2, ptr %a
  %value = load i32, ptr %place
  ret i32 %value
}

; %other is read only if it is not null.
define i32 @safe-to-load(ptr %other) {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  %missing = icmp eq ptr %other, null
  br i1 %missing, label %fall.back, label %read

fall.back:
  br label %read

read:
  %place = phi ptr [ %other, %entry ], [ %a, %fall.back ]
  %value = load i32, ptr %place
  ret i32 %value
}
