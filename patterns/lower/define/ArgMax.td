// A maximum or minimum along an axis, together with where it is.

include "Orders.td"

class DefinePick<Op named, Op extremum, list<string> orders, string picks, dag moves> : Rule<
  (named $order, picks, (Given<orders> $order, $x), $start, $axis),
  (recurrence $axis, (carry $best, $start, (extremum $order, $x, $best)),
                     (carry $at, 0, (select moves, (index_cast (index $axis), (typeOf $at)), $at)))>;

// For a maximum `high` is the element and `low` the best so far, and for a minimum the reverse.
multiclass DefinePicks<Op named, Op extremum, dag high, dag low> {
  defvar floats = KeepingNan # DroppingNan;
  def _first_signed : DefinePick<named, extremum, ["signed"], "first", (sgt high, low)>;
  def _last_signed : DefinePick<named, extremum, ["signed"], "last", (sge high, low)>;
  def _first_unsigned : DefinePick<named, extremum, ["unsigned"], "first", (ugt high, low)>;
  def _last_unsigned : DefinePick<named, extremum, ["unsigned"], "last", (uge high, low)>;
  def _first : DefinePick<named, extremum, floats, "first", (ogt high, low)>;
  def _last : DefinePick<named, extremum, floats, "last", (oge high, low)>;
  def _first_or_nan : DefinePick<named, extremum, floats, "first_or_nan", (cmpf "ugt", high, low)>;
  def _last_or_nan : DefinePick<named, extremum, floats, "last_or_nan", (cmpf "uge", high, low)>;
  def _first_nan : DefinePick<named, extremum, floats, "first_nan", (andi (cmpf "ugt", high, low), (ord $best, $best))>;
  def _last_nan : DefinePick<named, extremum, floats, "last_nan", (ori (oge high, low), (uno $x, $x))>;
}
defm DefineArgMax : DefinePicks<Up_ArgMaxOp, max, (same $x), (same $best)>;
defm DefineArgMin : DefinePicks<Up_ArgMinOp, min, (same $best), (same $x)>;
