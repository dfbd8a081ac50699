; The first byte in memory is the most significant.
target datalayout = "E"

@text = constant [2 x i8] c"\01\02"
@number = constant i16 258

define void @bytes() {
  %joined = load i16, ptr @text ; → 258
  %first = load i8, ptr @number ; → 1
  %lanes = bitcast <2 x i8> <i8 1, i8 2> to i16 ; → 258
  ret void
}
