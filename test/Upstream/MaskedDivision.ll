; RUN: opt %s -passes=loop-vectorize,instcombine,simplifycfg -mtriple=x86_64 -mcpu=x86-64-v3 -force-vector-width=8 -force-vector-interleave=1 -S | FileCheck %s

; The address is poison if the first lane is off, whatever the other lanes are.
; CHECK: %[[ROW:[0-9]+]] = phi i64 [ poison, %vector.body ]
; CHECK: %[[START:[0-9]+]] = getelementptr float, ptr %x, i64 %[[ROW]]
; CHECK: %[[FROM:[0-9]+]] = getelementptr float, ptr %[[START]], i64 %index
; CHECK: @llvm.masked.load{{.*}} %[[FROM]],
define void @pad(ptr noalias %x, ptr noalias %y, i64 %a, i64 %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %inside = icmp ne i64 %i, 0
  br i1 %inside, label %read, label %join
read:
  %row = udiv i64 %a, %b
  %at = add i64 %row, %i
  %from = getelementptr float, ptr %x, i64 %at
  %element = load float, ptr %from
  br label %join
join:
  %value = phi float [ %element, %read ], [ 0.0, %loop ]
  %to = getelementptr float, ptr %y, i64 %i
  store float %value, ptr %to
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 64
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
