// Second, a group takes in what can be applied to its results in their registers:
// a bias, a residual add, an activation, a cast, a split into heads, an unpad.

include "fuse/Groups.td"

foreach tail = ["move", "map"] in {
  foreach kind = Anchored in
    def "After_" # kind # "_" # tail : Absorb<kind, tail, kind, (followsElementwise $consumer, $producer)>;
  def "After_loops_" # tail : Absorb<"loops", tail, "loops">;
}
