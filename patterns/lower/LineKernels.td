// The kernel for each op that works along lines. Users' rules cannot name those ops, so Kernels.td does not.

include "IR/Lines.td"
include "lower/Backend.td"

class AlongLines<Op op, Kernel chosen> : Rule<(Up_GroupOp linesKind, $_, (yields (op etc))), (kernel chosen)>;
def Scan : AlongLines<Cpu_ScanOp, scan>;
def Sort : AlongLines<Cpu_SortOp, sort>;
def Selection : AlongLines<Cpu_SelectOp, selection>;
def Fourier : AlongLines<Cpu_FourierOp, fourier>;
