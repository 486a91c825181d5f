; RUN: opt %s -passes=loop-vectorize -force-vector-width=4 -force-vector-interleave=1 | lli

; The maximum is 7 and comes last, but is missed, so the program exits with 0.
define float @maximum(ptr %x, float %start) {
entry:
  br label %row
row:
  %j = phi i64 [ 0, %entry ], [ %nextRow, %rowEnd ]
  %soFar = phi float [ %start, %entry ], [ %new, %rowEnd ]
  br label %loop
loop:
  %i = phi i64 [ 0, %row ], [ %next, %loop ]
  %old = phi float [ %soFar, %row ], [ %new, %loop ]
  %address = getelementptr [5 x float], ptr %x, i64 %j, i64 %i
  %element = load float, ptr %address
  %new = call float @llvm.maxnum.f32(float %old, float %element)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 5
  br i1 %done, label %rowEnd, label %loop
rowEnd:
  %nextRow = add i64 %j, 1
  %allDone = icmp eq i64 %nextRow, 2
  br i1 %allDone, label %exit, label %row
exit:
  ret float %new
}

@x = global [2 x [5 x float]] zeroinitializer

define i32 @main() {
  %last = getelementptr [5 x float], ptr @x, i64 1, i64 4
  store float 7.0, ptr %last
  %r = call float @maximum(ptr @x, float 0.0)
  %status = fptosi float %r to i32
  ret i32 %status
}
