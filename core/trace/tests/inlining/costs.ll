target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

declare void @note(i32)
declare void @abort() noreturn

define i32 @pick(i32 %mode) {
entry:
  %is_zero = icmp eq i32 %mode, 0
  br i1 %is_zero, label %done, label %loud
loud:
  call void @note(i32 1)
  call void @note(i32 2)
  br label %done
done:
  ret i32 %mode
}

define i32 @unknown(i32 %x) {
  %y = call i32 @pick(i32 %x)
  ret i32 %y
}

define i32 @constant() {
  %y = call i32 @pick(i32 0)
  ret i32 %y
}

define void @swap(ptr %a, ptr %b) {
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  store i32 %y, ptr %a
  store i32 %x, ptr %b
  ret void
}

define void @pointer(ptr %a, ptr %b) {
  call void @swap(ptr %a, ptr %b)
  ret void
}

define void @slots() {
  %a = alloca i32
  %b = alloca i32
  call void @swap(ptr %a, ptr %b)
  ret void
}

define i32 @kind(i32 %c) {
entry:
  switch i32 %c, label %done [ i32 0, label %a  i32 1, label %b  i32 2, label %a  i32 3, label %b ]
a:
  br label %done
b:
  br label %done
done:
  %kind = phi i32 [ 0, %entry ], [ 1, %a ], [ 2, %b ]
  ret i32 %kind
}

define i32 @table(i32 %c) {
  %y = call i32 @kind(i32 %c)
  ret i32 %y
}

define i32 @wanted(i32 %x) inlinehint {
  %y = mul i32 %x, %x
  %z = add i32 %y, %x
  ret i32 %z
}

define i32 @hinted(i32 %x) {
  %y = call i32 @wanted(i32 %x)
  ret i32 %y
}

define void @failing(i1 %is_bad, i1 %is_loud, i32 %x) {
entry:
  br i1 %is_bad, label %bad, label %good
bad:
  %first = call i32 @pick(i32 %x)
  br i1 %is_loud, label %loud, label %end
loud:
  call void @note(i32 3)
  br label %end
end:
  %second = call i32 @pick(i32 %x)
  call void @abort()
  unreachable
good:
  ret void
}
