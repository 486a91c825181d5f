# Writes down what Upraise::Match gives a user's target, with one word on each line. The benchmark
# builds its engines with these.

function(_upraise_static_libraries target out)
  set(files "")
  get_target_property(type ${target} TYPE)
  if(type STREQUAL STATIC_LIBRARY)
    set(files $<TARGET_FILE:${target}>)
  endif()
  get_target_property(links ${target} INTERFACE_LINK_LIBRARIES)
  string(REGEX MATCHALL "Upraise(::)?[A-Za-z]+" links "${links}")
  # The timing program has MLIR loaded already.
  list(FILTER links EXCLUDE REGEX MLIR)
  foreach(link IN LISTS links)
    if(TARGET ${link})
      _upraise_static_libraries(${link} more)
      list(APPEND files ${more})
    endif()
  endforeach()
  set(${out} ${files} PARENT_SCOPE)
endfunction()

function(_upraise_flags property prefix out)
  set(values $<TARGET_PROPERTY:Upraise::Match,INTERFACE_${property}>)
  set(${out} "$<$<BOOL:${values}>:${prefix}$<JOIN:${values},\n${prefix}>\n>" PARENT_SCOPE)
endfunction()

_upraise_flags(SYSTEM_INCLUDE_DIRECTORIES -isystem system)
_upraise_flags(INCLUDE_DIRECTORIES -I includes)
_upraise_flags(COMPILE_DEFINITIONS -D definitions)
_upraise_flags(COMPILE_OPTIONS "" options)
file(GENERATE OUTPUT compile-flags.txt CONTENT "${system}${includes}${definitions}${options}")

_upraise_static_libraries(Upraise::Match libraries)
list(JOIN libraries "\n" libraries)
file(GENERATE OUTPUT link-flags.txt CONTENT "${libraries}")
