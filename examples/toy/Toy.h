#ifndef TOY_H
#define TOY_H

#include "upraise/Match/Traits.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "dialect.h.inc"
#include "enum.h.inc"
#define GET_ATTRDEF_CLASSES
#include "attrdef.h.inc"
#define GET_TYPEDEF_CLASSES
#include "typedef.h.inc"
#define GET_OP_CLASSES
#include "op.h.inc"

#endif // TOY_H
