; passes: jump-threading

declare void @work()
declare i1 @ask()

define void @only-jumps(i1 %c, i1 %a, i1 %b) {
entry:
  br i1 %c, label %other, label %check
other:
  %asked = call i1 @ask()
  br i1 %asked, label %check, label %done
check:
  %either = phi i1 [ %a, %entry ], [ %b, %other ]
  br i1 %either, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

define void @cheap(i1 %c, i1 %a) {
entry:
  br i1 %c, label %other, label %check
other:
  %asked = call i1 @ask()
  br label %check
check:
  %known = phi i1 [ %a, %entry ], [ %asked, %other ]
  call void @work()
  call void @work()
  br i1 %known, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}
