# Writes to OUTPUT a linker script that keeps what the files USERS import from libLLVM.so.

execute_process(COMMAND ${NM} --dynamic --undefined-only --just-symbol-name ${USERS}
  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n@]+@LLVM_" symbols "${listing}")
list(TRANSFORM symbols REPLACE "@LLVM_$" "")
list(REMOVE_DUPLICATES symbols)

set(script "VERSION { LLVM_${VERSION} { global: *; local: arc4random; }; }\n")
foreach(symbol IN LISTS symbols)
  # lld and MLIR register every target. The others serve only lld for Windows, and mlir-query.
  if(symbol MATCHES "^LLVMInitialize|windows_manifest|LineEditor" AND NOT symbol MATCHES "X86|AArch64")
    string(APPEND script "${symbol} = upraiseLeftOut;\n")
  else()
    string(APPEND script "EXTERN(${symbol})\n")
  endif()
endforeach()
file(WRITE ${OUTPUT} "${script}")
