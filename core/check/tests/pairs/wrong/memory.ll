; Loads, stores and calls.

declare void @note(i32)
declare i32 @ask()
declare void @keep(ptr)
@table = constant [4 x i16] [i16 3, i16 5, i16 7, i16 9]
@cell = global i32 0

define i32 @src.alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

define void @src.dropped-store() {
  store i32 1, ptr @cell
  ret void
}
define void @tgt.dropped-store() {
  ret void
}

define void @src.store-past-call() {
  store i32 1, ptr @cell
  call void @note(i32 0)
  ret void
}
define void @tgt.store-past-call() {
  call void @note(i32 0)
  store i32 1, ptr @cell
  ret void
}

define i32 @src.load-past-call(ptr %p, i32 %x) {
  call void @note(i32 0)
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.load-past-call(ptr %p, i32 %x) {
  %r = load i32, ptr %p
  call void @note(i32 0)
  ret i32 %r
}

define void @src.escaped() {
  %s = alloca i32
  store i32 1, ptr %s
  call void @keep(ptr %s)
  ret void
}
define void @tgt.escaped() {
  %s = alloca i32
  call void @keep(ptr %s)
  ret void
}

define i32 @src.early-trap(i32 %x) {
  call void @note(i32 1)
  %r = udiv i32 1, %x
  ret i32 %r
}
define i32 @tgt.early-trap(i32 %x) {
  %r = udiv i32 1, %x
  call void @note(i32 1)
  ret i32 %r
}

define void @src.order() {
  call void @note(i32 1)
  call void @note(i32 2)
  ret void
}
define void @tgt.order() {
  call void @note(i32 2)
  call void @note(i32 1)
  ret void
}

define i32 @src.asked-once() {
  %a = call i32 @ask()
  %b = call i32 @ask()
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt.asked-once() {
  %a = call i32 @ask()
  ret i32 0
}

define void @src.volatile(ptr %p) {
  %v = load volatile i32, ptr %p
  ret void
}
define void @tgt.volatile(ptr %p) {
  ret void
}

define ptr @src.inbounds(ptr %p, i64 %i) {
  %r = getelementptr i8, ptr %p, i64 %i
  ret ptr %r
}
define ptr @tgt.inbounds(ptr %p, i64 %i) {
  %r = getelementptr inbounds i8, ptr %p, i64 %i
  ret ptr %r
}

define i32 @src.alignment(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %r = load i32, ptr %q, align 1
  ret i32 %r
}
define i32 @tgt.alignment(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %r = load i32, ptr %q, align 4
  ret i32 %r
}
