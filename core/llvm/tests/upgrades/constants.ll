@g = global [2 x i32] zeroinitializer

define void @f(ptr %p) {
  store i8 255, ptr %p
  store i8 u0x7F, ptr %p
  store i32 zeroinitializer, ptr %p
  store half 1.0, ptr %p
  store double 0x3FF0000000000000, ptr %p
  store [2 x i32] [i32 0, i32 0], ptr %p
  store [2 x i8] [i8 104, i8 105], ptr %p
  store [1 x i8] c"\00", ptr %p
  store { i8, i32 } { i8 undef, i32 undef }, ptr %p
  store <2x i32> <i32 7, i32 7>, ptr %p
  store i8* bitcast ([2 x i32]* @g to i8*), ptr %p
  store i32* getelementptr inbounds ([2 x i32], [2 x i32]* @g, i32 0, i32 0), ptr %p
  store ptr inttoptr (i64 0 to ptr), ptr %p
  store i8 trunc (i32 add (i32 255, i32 2) to i8), ptr %p
  store i32 bitcast (float 1.0 to i32), ptr %p
  ret void
}
