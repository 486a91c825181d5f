add_library(UpraiseDialect STATIC Up.cpp)
upraise_use_mlir(UpraiseDialect)
