// The kernels of the back end, with its kinds of group and its guards. docs/lowering.md is the manual.

#ifndef UPRAISE_PATTERNS_LOWER_BACKEND_TD
#define UPRAISE_PATTERNS_LOWER_BACKEND_TD

include "fuse/Groups.td"

// Whether a kernel may use a dot step. One on floats flushes subnormal numbers.
defvar DotSteps = IntegerIn<[0, 1]>;

// $stretch is how many times wider than the target's usual tile it is.
def tile : Kernel<"tileKernel", (ins IntegerIn<[1, 2, 3, 4]>:$stretch, DotSteps:$steps)>;
def grouped : Kernel<"groupedKernel">;
def dots : Kernel<"dotsKernel">;
def product_loops : Kernel<"productLoopsKernel">;
def scatter_loops : Kernel<"scatterKernel">;
def winograd : Kernel<"winogradKernel">;
def window : Kernel<"windowKernel">;
def rows : Kernel<"rowsKernel">;
// Algebra.td has that name for the op.
let name = "attention" in def fusedAttention : Kernel<"attentionKernel", (ins DotSteps:$steps)>;
def scan : Kernel<"scanKernel">;
def sort : Kernel<"sortKernel">;
def selection : Kernel<"selectionKernel">;
def fourier : Kernel<"fourierKernel">;
def loops : Kernel<"loopsKernel">;
def view : Kernel<"viewKernel">;

// No rule chooses these. Winograd asks for the one, and a CFunction gets the other.
def winograd_filter : Kernel<"winogradFilterKernel", (ins IntegerIn<[2, 4]>:$side)>;
def external : Kernel<"externalKernel">;

#endif // UPRAISE_PATTERNS_LOWER_BACKEND_TD
