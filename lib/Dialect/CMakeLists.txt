# Shared if MLIR is, so that several plugins in one process have one dialect.
add_library(UpraiseDialect ${UPRAISE_LIBRARY_TYPE} CSignature.cpp MappedOps.cpp RealOps.cpp Up.cpp)
upraise_publish(UpraiseDialect Dialect)
upraise_use_mlir(UpraiseDialect MLIRBytecodeOpInterface MLIRControlFlowInterfaces
  MLIRInferTypeOpInterface MLIRSideEffectInterfaces)
