cmake_minimum_required(VERSION 3.25)
project(Simplify CXX)
find_package(Upraise REQUIRED)

add_executable(simplify-opt Simplify.cpp)
target_link_libraries(simplify-opt PRIVATE MLIRArithDialect MLIRFuncDialect MLIROptLib)
upraise_add_rules(simplify-opt SSA_ONLY RULES Simplify.td)
