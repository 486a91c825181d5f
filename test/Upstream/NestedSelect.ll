; RUN: opt %s -passes=instcombine -S | FileCheck %s

; The inner select keeps a NaN and the outer one makes 1 of it, but the outer one is dropped.
; CHECK: %inner = select
; CHECK-NEXT: ret float %inner
define float @atLeastOne(float %x) {
  %keeps = fcmp ugt float %x, 1.0
  %inner = select i1 %keeps, float %x, float 1.0
  %above = fcmp ogt float %inner, 1.0
  %outer = select i1 %above, float %inner, float 1.0
  ret float %outer
}
