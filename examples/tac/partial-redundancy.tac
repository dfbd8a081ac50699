# The path through Show computes base + rate twice, and the loop computes it on every turn.
function bill(base, rate, months)
Top:   total = 0
       if rate > 0 goto Show
Reset: rate = 2
       goto Loop
Show:  shown = base + rate
       print shown
Loop:  fee = base + rate
       total = total + fee
       months = months - 1
       if months > 0 goto Loop
Done:  return total
