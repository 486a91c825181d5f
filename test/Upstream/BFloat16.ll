; RUN: llc %s -mtriple=x86_64 -mcpu=x86-64-v3 -o - | FileCheck %s --check-prefix=CALLS
; RUN: llc %s -mtriple=x86_64 -mcpu=cooperlake -o - | FileCheck %s --check-prefix=FLUSHES

; CALLS-COUNT-8: callq __truncsfbf2
; This instruction makes zero of a subnormal number.
; FLUSHES: vcvtneps2bf16
define <8 x bfloat> @round(<8 x float> %x) {
  %r = fptrunc <8 x float> %x to <8 x bfloat>
  ret <8 x bfloat> %r
}
