declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn
declare void @qsort(ptr, i64, i64, ptr)
@buffer = global [25 x i64] zeroinitializer
@sent = global i32 0

define i32 @give_up(ptr %a, ptr %b) { %n = load i32, ptr @sent call void @longjmp(ptr @buffer, i32 %n) unreachable }

; out_of_a_sort 5 | [2, 1] => 5
; out_of_a_sort 0 | [2, 1] => 1
define i32 @out_of_a_sort(i32 %n, ptr %array) {
  store i32 %n, ptr @sent
  %r = call i32 @_setjmp(ptr @buffer)
  %first = icmp eq i32 %r, 0
  br i1 %first, label %sort, label %done
sort:
  call void @qsort(ptr %array, i64 2, i64 4, ptr @give_up)
  unreachable
done:
  ret i32 %r
}

define void @mark() { call i32 @_setjmp(ptr @buffer) ret void }
; too_late => no function that is still running at @longjmp
define void @too_late() { call void @mark() call i32 @give_up(ptr null, ptr null) ret void }
; never_set => no function that is still running at @longjmp
define void @never_set() { call i32 @give_up(ptr null, ptr null) ret void }
