; passes: own-law

; The sample law was checked for i32, and says nothing about i64.
define i64 @same-form.type(i64 %count) {
entry:
  %size = mul i64 %count, 4
  ret i64 %size
}

; The sample law is about 4, and no other power of two.
define i32 @same-form.constant(i32 %count) {
entry:
  %size = mul i32 %count, 8
  ret i32 %size
}
