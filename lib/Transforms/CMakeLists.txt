add_library(UpraiseTransforms STATIC Expand.cpp Raise.cpp)
upraise_use_mlir(UpraiseTransforms)
target_link_libraries(UpraiseTransforms PUBLIC UpraiseDialect)
upraise_add_rules(UpraiseTransforms RULES
  ${PROJECT_SOURCE_DIR}/patterns/raise/Raise.td
  ${PROJECT_SOURCE_DIR}/patterns/lower/Expand.td)
