# The functions that users call. docs/integration.md describes them.

include(${CMAKE_CURRENT_LIST_DIR}/Drr.cmake)

function(_upraise_parse_rules usage)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" RULES)
  if(NOT arg_RULES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: ${usage}")
  endif()
  set(files "")
  foreach(file IN LISTS arg_RULES)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    list(APPEND files ${file})
  endforeach()
  set(files ${files} PARENT_SCOPE)
endfunction()

# Adds FILE to the database that tblgen-lsp-server reads.
function(_upraise_tell_language_server file own)
  set(database ${CMAKE_BINARY_DIR}/tablegen_compile_commands.yml)
  get_property(is_started GLOBAL PROPERTY UPRAISE_DATABASE_STARTED)
  # LLVM's TableGen.cmake, if it is in use, starts the file afresh itself.
  if(NOT is_started AND NOT COMMAND tablegen)
    file(WRITE ${database} "")
  endif()
  set_property(GLOBAL PROPERTY UPRAISE_DATABASE_STARTED TRUE)
  get_property(standard GLOBAL PROPERTY UPRAISE_RULE_INCLUDE_DIRS)
  string(GENEX_STRIP "${own}" own)
  cmake_path(GET file PARENT_PATH directory)
  set(includes ${directory} ${own} ${standard})
  file(APPEND ${database} "--- !FileInfo:\n  filepath: \"${file}\"\n  includes: \"${includes}\"\n")
endfunction()

function(_upraise_compile_rules target file)
  set(directory ${CMAKE_CURRENT_BINARY_DIR}/${target}.rules)
  file(MAKE_DIRECTORY ${directory})
  cmake_path(GET file STEM LAST_ONLY name)
  set(generated ${directory}/${name}Rules.h.inc)
  set(includes $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
  add_custom_command(
    OUTPUT ${generated}
    COMMAND Upraise::tblgen ${file} "-I$<JOIN:${includes},;-I>" -o ${generated} -d ${generated}.d
    DEPENDS Upraise::tblgen ${file}
    DEPFILE ${generated}.d
    COMMENT "Compiling the rules of ${name}.td"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE ${generated})
  target_include_directories(${target} PRIVATE ${directory})
endfunction()

# Compiles each rule file while TARGET builds. The sources of TARGET get the
# rules of Name.td, as the struct NameRules, with #include "NameRules.h.inc".
# With SSA_ONLY, TARGET gets nothing of Linalg, and so no element view.
function(upraise_add_rules target)
  cmake_parse_arguments(PARSE_ARGV 1 arg SSA_ONLY "" "")
  _upraise_parse_rules("upraise_add_rules(TARGET [SSA_ONLY] RULES FILE.td...)" ${arg_UNPARSED_ARGUMENTS})
  set(library Upraise::Match)
  if(arg_SSA_ONLY)
    set(library Upraise::SsaMatch)
    target_compile_definitions(${target} PRIVATE UPRAISE_SSA_ONLY)
  endif()
  # As a property, this suits both signatures of target_link_libraries.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
  foreach(file IN LISTS files)
    get_property(includes TARGET ${target} PROPERTY INCLUDE_DIRECTORIES)
    _upraise_tell_language_server(${file} "${includes}")
    _upraise_compile_rules(${target} ${file})
  endforeach()
endfunction()

# Makes NAME.so, a plugin for mlir-opt with one pass NAME that applies the rules.
function(upraise_add_plugin name)
  _upraise_parse_rules("upraise_add_plugin(NAME RULES FILE.td...)" ${ARGN})
  string(MAKE_C_IDENTIFIER ${name} identifier)
  set(directory ${CMAKE_CURRENT_BINARY_DIR}/${name}.plugin)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Plugin.cpp.in ${directory}/Plugin.cpp @ONLY)
  add_library(${name} MODULE ${directory}/Plugin.cpp)
  set_target_properties(${name} PROPERTIES PREFIX "")
  target_link_libraries(${name} PRIVATE Upraise::Match Upraise::Dialect)

  set(includes "")
  foreach(file IN LISTS files)
    string(APPEND includes "include \"${file}\"\n")
    cmake_path(GET file PARENT_PATH parent)
    target_include_directories(${name} PRIVATE ${parent})
    get_property(directories TARGET ${name} PROPERTY INCLUDE_DIRECTORIES)
    _upraise_tell_language_server(${file} "${directories}")
  endforeach()
  file(CONFIGURE OUTPUT ${directory}/${identifier}.td CONTENT "@includes@" @ONLY)
  _upraise_compile_rules(${name} ${directory}/${identifier}.td)
endfunction()
