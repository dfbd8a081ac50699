define i32 @first(i32 %x) #0 {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %slot
  ret i32 %y
}

define i32 @"second \22one\22"(i1 %c) #0 {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br i1 %c, label %then, label %join

then:
  store i32 2, ptr %slot
  br label %join

join:
  %r = load i32, ptr %slot
  ret i32 %r
}

attributes #0 = { noinline optnone }
