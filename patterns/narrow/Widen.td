// Finds what widens narrow numbers, and moves it up to the ops that compute with them. Copies, reshapes and pads
// then work on the narrow numbers.

#ifndef UPRAISE_PATTERNS_NARROW_WIDEN_TD
#define UPRAISE_PATTERNS_NARROW_WIDEN_TD

include "IR/Kernels.td"
include "fuse/Groups.td"
include "upraise/Algebra.td"

// lib/Compiler/Graph/Widen.h says what each of these means.
def canFollow : Guard<"::upraise::compiler::canFollow", [aValue, aValue], "Graph/Widen.h">;
def widensToZero : Guard<"::upraise::compiler::widensToZero", [aValue], "Graph/Widen.h">;
foreach name = ["Extension", "Dequantization", "FromNibbles", "WidenedLast"] in
  def name : Hook<"::upraise::compiler::build" # name, "Graph/Widen.h">;

def Widened : Fragment<(ins), (Cpu_WidenOp etc)>;

def WidenByCast : Rule<
  (where (structured:$op "I->I", $x, $out, (oneOf (extf $x), (extsi $x), (extui $x), (sitofp $x), (uitofp $x))),
         (lessOrEqual 8, (bitWidth $x)), (lessOrEqual (bitWidth $x), 16), (isWiderBy 1, $op, $x),
         (hasSizesOf $op, $x), (isEvaluable $op)),
  (Extension $x)>;
def WidenByScale : Rule<(where (Up_DequantizeOp:$op etc), (hasSizesOf $op, $op)), (Dequantization)>;

// The low half of each byte, in the sign with which the byte is then read.
class LowHalf<int isUnsigned, dag half> : Rule<
  (where (Cpu_WidenOp (structured:$half "I->I", $q, $out, half), $_, $_, isUnsigned, 8, $_), (hasSizesOf $half, $q)),
  (FromNibbles $q)>;
def WidenSignedNibbles : LowHalf<0, (shrsi (shli $q, 4), 4)>;
def WidenUnsignedNibbles : LowHalf<1, (andi $q, 15)>;

// move(widen(x)) = widen(move(x))
def Move : Private<(ins $x),
  (oneOf (Tensor_ExpandShapeOp (anyOperand $x)), (Tensor_CollapseShapeOp (anyOperand $x)),
         (Tensor_CastOp $x), (Tensor_ExtractSliceOp (anyOperand $x)),
         (where (structured:$copy "{I}->I", $x, $out, $x), (isEvaluable $copy)))>;
def WidenAfterMove : Rule<(where (Move:$move (Widened:$w)), (canFollow $w, $move)), (WidenedLast $w)>;

// pad(widen(x), 0) = widen(pad(x, zero point))
def WidenAfterPad : Rule<
  (where (Tensor_PadOp:$pad (Widened:$w), $_, $_, $_, $_, (yields 0)), (widensToZero $w), (isEvaluable $pad)),
  (WidenedLast $w)>;

#endif // UPRAISE_PATTERNS_NARROW_WIDEN_TD
