// Starts a group at each op that sums products of two tensors.

include "fuse/Groups.td"

defvar Contractions = [
  MatmulOp, BatchMatmulOp, BatchReduceMatmulOp, ContractOp, Mmt4DOp, VecmatOp, BatchVecmatOp,
  Conv1DNwcWcfOp, Conv1DNcwFcwOp,
  Conv2DNhwcHwcfOp, Conv2DNhwcFhwcOp, Conv2DNchwFchwOp,
  Conv2DNgchwFgchwOp, Conv2DNgchwGfchwOp, Conv2DNhwgcGfhwcOp,
  Conv3DNdhwcDhwcfOp, Conv3DNcdhwFcdhwOp];

def StartContraction : Rule<
  (where (oneOf:$op !foreach(op, Contractions, (op etc))), (fitsRegisterTile $op)),
  (group "contraction", $op)>;
