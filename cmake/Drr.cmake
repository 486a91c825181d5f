# upraise_tablegen(OUTPUT -gen-rewriters [FLAG...] [DEPENDS ...] [EXTRA_INCLUDES ...])
#
# Stands in for mlir_tablegen, and reads and sets the same variables. See docs/drr.md.
function(upraise_tablegen output)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEPENDS;EXTRA_INCLUDES")
  if(NOT arg_UNPARSED_ARGUMENTS MATCHES "(^|;)--?gen-rewriters(;|$)")
    message(FATAL_ERROR "usage: upraise_tablegen(OUTPUT -gen-rewriters [FLAG...])")
  endif()
  if(NOT LLVM_TARGET_DEFINITIONS)
    message(FATAL_ERROR "upraise_tablegen: set LLVM_TARGET_DEFINITIONS to the file of patterns")
  endif()
  cmake_path(ABSOLUTE_PATH LLVM_TARGET_DEFINITIONS NORMALIZE OUTPUT_VARIABLE input)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${output})
  cmake_path(GET generated PARENT_PATH directory)
  file(MAKE_DIRECTORY ${directory})

  get_directory_property(includes INCLUDE_DIRECTORIES)
  set(includes ${CMAKE_CURRENT_SOURCE_DIR} ${arg_EXTRA_INCLUDES} ${includes})
  _upraise_tell_language_server(${input} "${includes}")
  add_custom_command(
    OUTPUT ${generated}
    COMMAND Upraise::tblgen ${arg_UNPARSED_ARGUMENTS} "-I$<JOIN:${includes},;-I>" ${LLVM_TABLEGEN_FLAGS}
            ${input} --write-if-changed -o ${generated} -d ${generated}.d
    DEPENDS Upraise::tblgen ${input} ${arg_DEPENDS} ${LLVM_TARGET_DEPENDS}
    DEPFILE ${generated}.d
    COMMENT "Building ${output}..."
    COMMAND_EXPAND_LISTS VERBATIM)
  set(TABLEGEN_OUTPUT ${TABLEGEN_OUTPUT} ${generated} PARENT_SCOPE)
endfunction()
