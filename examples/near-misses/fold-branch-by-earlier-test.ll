; passes: jump-threading

declare void @work()

define void @nearby(i32 %a, i32 %b, i1 %p, i1 %q, i1 %r) {
entry:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %one, label %done
one:
  br i1 %p, label %two, label %done
two:
  br i1 %q, label %three, label %done
three:
  br i1 %r, label %check, label %done
check:
  %same = icmp eq i32 %a, %b
  br i1 %same, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}
