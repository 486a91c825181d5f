// Finds the linalg ops that have a kernel, generic or named, and what each of their loops is for:
//
//   B, C, N  batches: loops that the right factor has, with the left one or without it
//   M, H, J  rows: loops that only the left factor has, as they are or in a window, or that neither has
//   n, c     the column, which vectors run along; it is a channel, c, if the left factor has it too
//   K, R     sums, as they are or in a window
//   e        a sum of which each row takes one term; only fuse/Gates.td gives this role

#ifndef UPRAISE_PATTERNS_NARROW_ROLES_TD
#define UPRAISE_PATTERNS_NARROW_ROLES_TD

include "fuse/Groups.td"
include "raise/linalg/Bodies.td"
include "upraise/Algebra.td"

// lib/Compiler/Graph/Products.h says what each of these means.
class ProductGuard<list<GuardArgument> takes> : Guard<"::upraise::compiler::" # NAME, takes, "Graph/Products.h">;
class ProductHook : Hook<"::upraise::compiler::build" # NAME, "Graph/Products.h">;
def keepsItsMaps : ProductGuard<[aValue, anAttribute]>;
def fitsRegisters : ProductGuard<[aValue]>;
def hasRoomToSlide : ProductGuard<[aString, aValue]>;
def Roles : Hook<"::upraise::compiler::buildWithRoles", "Graph/Products.h">;
def OnWidenings : ProductHook;

def Converting : Private<(ins $x), (Converted $_, $x)>;
defvar AddsProducts = (LinalgAdd $c, (LinalgMul (Converting $a), (Converting $b)));
defvar Combines = (oneOf !foreach(op, [addf, addi, maximumf, minimumf, maxsi, minsi, maxui, minui],
                                  (op $c, (Converting $a))));

// First, sums of bytes get the form that dequantized ones have.
def Byte : Private<(ins $x), (oneOf (extsi I8:$x), (extui I8:$x))>;
multiclass OfBytes<string indexing> {
  def "" : Rule<
    (where (structured:$op indexing:$maps, $a, $b, $c, (addi I32:$c, (muli (Byte $a), (Byte $b)))),
           (not (hasRoles $op)), (keepsItsMaps $op, $maps), (fitsRegisters $op)),
    (OnWidenings)>;
  def LessZeroPoints : Rule<
    (where (structured:$op !subst("->", ",,->", indexing):$maps, $a, $b, $y, $z, $c,
                           (addi I32:$c, (muli (subi (extsi I8:$a), $y), (subi (extsi I8:$b), $z)))),
           (keepsItsMaps $op, $maps), (equal (rank $y), 0), (equal (rank $z), 0), (hasSizesOf $a, $a),
           (hasSizesOf $b, $b), (hasSizesOf $c, $c)),
    (OnWidenings $y, $z)>;
}
defm ContractionOfBytes : OfBytes<Contracting>;
defm DepthwiseOfBytes : OfBytes<Depthwise>;

class FindRoles<string indexing, dag body, list<dag> guards = []> : Rule<
  (where (structured:$op indexing:$maps, $a, $b, $c, body),
         (not (hasRoles $op)), (keepsItsMaps $op, $maps), (fitsRegisters $op), guards),
  (Roles indexing)>;
def FindContraction : FindRoles<Contracting, AddsProducts>;
def FindDepthwise : FindRoles<Depthwise, AddsProducts, [(hasRoomToSlide Depthwise, $op)]>;
def FindPool : FindRoles<Pooling, Combines, [(hasRoomToSlide Pooling, $op)]>;

#endif // UPRAISE_PATTERNS_NARROW_ROLES_TD
