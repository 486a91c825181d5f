// Starts a group at each up op that has a kernel of its own. The others are expanded.

include "fuse/Groups.td"

def RowOp : Fragment<(ins), (oneOf (Up_SoftmaxOp (attr "shift", "maximum"), etc), (Up_LogSoftmaxOp $_, $_),
                                   (Up_LayerNormOp etc), (Up_RmsNormOp etc))>;

def StartRows : Rule<(where (RowOp:$op), (hasContiguousRows $op)), (group rowsKind, $op), Rounding>;
def StartAttention : Rule<(where (Up_AttentionOp:$op etc), (hasPlainHeads $op)),
                          (group attentionKind, $op), Rounding>;
