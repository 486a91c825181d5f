// Narrow weights stay narrow in memory: what widens them joins the kernel that multiplies them.

include "fuse/Groups.td"

foreach kind = [contractionKind, windowKind] in
  def DecodeIn_ # kind.name : Rule<
    (where (GroupOf<kind>:$group (GenericOp:$decoder etc)),
           (hasEncoding $decoder), (isDecodedBy $decoder, $group)),
    (group kind, $decoder, $group)>;
