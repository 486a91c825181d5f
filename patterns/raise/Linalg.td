// Generics to named linalg ops. docs/linalg.md lists them.

include "raise/linalg/Moves.td"
include "raise/linalg/Elementwise.td"
include "raise/linalg/Contractions.td"
include "raise/linalg/Convolutions.td"
include "raise/linalg/Pools.td"
