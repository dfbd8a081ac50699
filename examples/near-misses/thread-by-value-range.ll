; passes: jump-threading

declare void @work()

define void @cheap(i32 %x) {
entry:
  %big = icmp sgt i32 %x, 99
  br i1 %big, label %other, label %check
other:
  call void @work()
  br label %check
check:
  call void @work()
  call void @work()
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}
