cmake_minimum_required(VERSION 3.25)
project(Toy CXX)
find_package(Upraise REQUIRED)

add_library(toy MODULE Toy.cpp)
target_include_directories(toy PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(toy SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
upraise_add_rules(toy RULES Raise.td Lower.td)

# The dialect itself, and one DRR pattern.
function(generate output input backend)
  add_custom_command(
    OUTPUT ${output} DEPENDS ${input} Toy.td COMMAND_EXPAND_LISTS VERBATIM
    COMMAND mlir-tblgen ${backend} -I${MLIR_INCLUDE_DIR} -I${CMAKE_CURRENT_SOURCE_DIR}
            "-I$<JOIN:$<TARGET_PROPERTY:Upraise::Match,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
            ${CMAKE_CURRENT_SOURCE_DIR}/${input} -o ${output})
  target_sources(toy PRIVATE ${output})
endfunction()
list(GET MLIR_INCLUDE_DIRS 0 MLIR_INCLUDE_DIR)
foreach(part dialect enum attrdef typedef op)
  generate(${part}.h.inc Toy.td -gen-${part}-decls)
  generate(${part}.cpp.inc Toy.td -gen-${part}-defs)
endforeach()
generate(Drr.inc Drr.td -gen-rewriters)
