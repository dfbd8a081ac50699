; sroa gives a volatile access the type of the slot that it makes.

define i64 @src.moved(<2 x i32> noundef %x) {
  %slot = alloca { i64, i64 }, align 8
  %field = getelementptr i8, ptr %slot, i64 8
  store volatile <2 x i32> %x, ptr %field
  %v = load i64, ptr %field
  ret i64 %v
}
define i64 @tgt.moved(<2 x i32> noundef %x) {
  %field = alloca i64, align 8
  %bits = bitcast <2 x i32> %x to i64
  store volatile i64 %bits, ptr %field
  %v = load i64, ptr %field
  ret i64 %v
}

define i64 @src.in-place(i64 noundef %x) {
  %slot = alloca <2 x i32>
  store volatile i64 %x, ptr %slot
  ret i64 %x
}
define i64 @tgt.in-place(i64 noundef %x) {
  %slot = alloca <2 x i32>
  %lanes = bitcast i64 %x to <2 x i32>
  store volatile <2 x i32> %lanes, ptr %slot
  ret i64 %x
}

define ptr @src.address(ptr noundef %p) {
  %slot = alloca { ptr, ptr }
  %field = getelementptr i8, ptr %slot, i64 8
  %bits = ptrtoint ptr %p to i64
  store volatile i64 %bits, ptr %field
  %v = load ptr, ptr %field
  ret ptr %v
}
define ptr @tgt.address(ptr noundef %p) {
  %field = alloca ptr
  %bits = ptrtoint ptr %p to i64
  %again = inttoptr i64 %bits to ptr
  store volatile ptr %again, ptr %field
  %v = load ptr, ptr %field
  ret ptr %v
}
