; passes: jump-threading

declare void @work()
declare i1 @ask()

define void @cheap(i1 %c, i1 %d) {
entry:
  br i1 %c, label %other, label %check
other:
  %asked = call i1 @ask()
  br label %check
check:
  %known = phi i1 [ true, %entry ], [ %asked, %other ]
  call void @work()
  call void @work()
  %either = xor i1 %known, %d
  br i1 %either, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}
