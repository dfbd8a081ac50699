@format = constant [24 x i8] c"%6s|%05d|%.1f|%g|%#hhx\0A\00"
@letters = global [5 x i8] c"dbca\00"
@stderr = external global ptr
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @bang, ptr null }]

define void @bang() {
  call i32 @putchar(i32 33)
  ret void
}

define i32 @main(i32 %count, ptr %arguments) {
  call i32 @atexit(ptr @bang)
  call void @qsort(ptr @letters, i64 4, i64 1, ptr @compare)
  %second = getelementptr ptr, ptr %arguments, i64 1
  %text = load ptr, ptr %second
  %number = call i32 @atoi(ptr %text)
  call i32 (ptr, ...) @printf(ptr @format, ptr @letters, i32 %number, double 2.25, double 1.0e23, i32 -1)
  %errors = load ptr, ptr @stderr
  call i32 @fputs(ptr %text, ptr %errors)
  %status = call i32 @abs(i32 %number)
  call void @exit(i32 %status)
  unreachable
}

define i32 @compare(ptr %a, ptr %b) {
  %order = call i32 @memcmp(ptr %a, ptr %b, i64 1)
  ret i32 %order
}
