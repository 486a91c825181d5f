// Second, a group takes in what can be applied to its results in their registers:
// a bias, a residual add, an activation, a cast, a split into heads, an unpad.

include "fuse/Groups.td"

foreach tail = [moveKind, mapKind] in {
  defvar guards = !if(!eq(tail, moveKind), [StoresNoWider], []<dag>);
  // A pass of its own is faster than an epilogue that goes lane by lane.
  foreach kind = Anchored in
    def "After_" # kind.name # "_" # tail.name
        : Absorb<kind, tail, kind, (followsElementwise $consumer, $producer),
                 guards # [(not (splitsVectorsOf $consumer, $producer))]>;
  def "After_loops_" # tail.name
      : Absorb<loopsKind, tail, loopsKind, (readsEachElementOnce $consumer, $producer), guards>;
}

// Two reductions that meet, such as the least and the largest of a row, then read it while it is in the cache.
def After_loops_loops : Absorb<loopsKind, loopsKind, loopsKind, (followsElementwise $consumer, $producer)>;
