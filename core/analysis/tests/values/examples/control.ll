; What phis, branches and assumptions show.

define void @branches(i8 %x, ptr %p) {
entry:
  %small = icmp ult i8 %x, 4
  br i1 %small, label %then, label %join
then:
  %known = icmp ult i8 %x, 10 ; → true
  store i8 0, ptr %p
  %was_used = icmp eq ptr %p, null ; → false
  br label %join
join:
  %same = phi i8 [ %x, %entry ], [ %x, %then ] ; → %x
  %code = phi i8 [ 1, %entry ], [ 2, %then ] ; stays
  %is_five = icmp eq i8 %code, 5 ; → false
  %unknown = icmp ult i8 %x, 10 ; stays
  %may_be_null = icmp eq ptr %p, null ; stays
  ret void
}

define void @loop(i8 %x, i1 %again) {
entry:
  br label %loop
loop:
  %fixed = phi i8 [ %x, %entry ], [ %fixed, %loop ] ; → %x
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i8 %i, 1
  %negative = icmp slt i8 %i, 0 ; → false
  br i1 %again, label %loop, label %done
done:
  ret void
}

declare void @may_exit()

define void @assumed(i8 %x) {
  %before = icmp eq i8 %x, 20 ; stays
  call void @may_exit()
  %small = icmp ult i8 %x, 10 ; stays
  call void @llvm.assume(i1 %small)
  %after = icmp eq i8 %x, 20 ; → false
  ret void
}
