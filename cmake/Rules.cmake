# upraise_add_rules(TARGET RULES FILE.td...)
#
# Compiles each rule file while TARGET builds. The sources of TARGET get the
# rules of Name.td, as the struct NameRules, with #include "NameRules.h.inc".
function(upraise_add_rules target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" RULES)
  if(NOT arg_RULES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: upraise_add_rules(TARGET RULES FILE.td...)")
  endif()
  set(directory ${CMAKE_CURRENT_BINARY_DIR}/${target}.rules)
  file(MAKE_DIRECTORY ${directory})
  foreach(rules IN LISTS arg_RULES)
    cmake_path(ABSOLUTE_PATH rules NORMALIZE)
    cmake_path(GET rules STEM name)
    set(generated ${directory}/${name}Rules.h.inc)
    add_custom_command(
      OUTPUT ${generated}
      COMMAND upraise-tblgen ${rules} --write-if-changed -o ${generated} -d ${generated}.d
      DEPENDS upraise-tblgen ${rules}
      DEPFILE ${generated}.d
      COMMENT "Compiling the rules of ${name}.td"
      VERBATIM)
    target_sources(${target} PRIVATE ${generated})
  endforeach()
  target_include_directories(${target} PRIVATE ${directory})
endfunction()
