; Addresses and loads.
target datalayout = "e-i64:64"

@text = constant [4 x i8] c"abc\00"
@record = constant { i8, i32, ptr, [4 x i8] } { i8 1, i32 2, ptr @text, [4 x i8] undef }
@zeros = constant [100 x i32] zeroinitializer
@variable = global i32 1
@replaceable = weak constant i32 1
@mergeable = unnamed_addr constant i32 1
@absent = extern_weak global i32

define void @loads(i64 %i) {
  %letter = load i8, ptr getelementptr (i8, ptr @text, i64 1) ; → 98
  %letters = load i16, ptr @text ; → 25185
  %field = load i32, ptr getelementptr (i8, ptr @record, i64 4) ; → 2
  %pointer = load ptr, ptr getelementptr (i8, ptr @record, i64 8) ; → @text
  %unset = load i32, ptr getelementptr (i8, ptr @record, i64 16) ; → undef
  %past_the_end = load i8, ptr getelementptr (i8, ptr @text, i64 4) ; → poison
  %somewhere = getelementptr i32, ptr @zeros, i64 %i
  %zero = load i32, ptr %somewhere ; → 0
  %may_change = load i32, ptr @variable ; stays
  %may_differ = load i32, ptr @replaceable ; stays
  %observed = load volatile i8, ptr @text ; stays
  ret void
}

define void @globals() {
  %element = getelementptr [100 x i32], ptr @zeros, i64 0, i64 2 ; → getelementptr inbounds nuw (i8, ptr @zeros, i64 8)
  %number = ptrtoint ptr @text to i64 ; → ptrtoint (ptr @text to i64)
  %exists = icmp ne ptr @variable, null ; → true
  %may_not_exist = icmp ne ptr @absent, null ; stays
  %distinct = icmp eq ptr @variable, @text ; → false
  %may_be_merged = icmp eq ptr @mergeable, @text ; stays
  %label = icmp eq ptr blockaddress(@globals, %target), null ; → false
  br label %target
target:
  ret void
}

define void @pointers(ptr %p, ptr %q) {
  %a = alloca i32
  %b = alloca i32
  %apart = icmp eq ptr %a, %b ; → false
  %end = getelementptr inbounds i32, ptr %a, i64 1
  %may_touch = icmp eq ptr %end, %b ; stays
  %same = getelementptr i32, ptr %p, i64 0 ; → %p
  %inside = getelementptr inbounds i8, ptr %p, i64 4
  %above = icmp ugt ptr %inside, %p ; → true
  %anywhere = getelementptr i8, ptr %p, i64 4
  %may_wrap = icmp ugt ptr %anywhere, %p ; stays
  %from = ptrtoint ptr %p to i64
  %to = ptrtoint ptr %inside to i64
  %distance = sub i64 %to, %from ; → 4
  %equal = icmp eq ptr %p, %q
  %other_object = select i1 %equal, ptr %p, ptr %q ; stays
  ret void
}
