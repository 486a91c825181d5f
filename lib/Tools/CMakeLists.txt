# It writes the rules of UpraiseTransforms, and so cannot link that.
add_executable(upraise-tblgen upraise-tblgen.cpp FromExample.cpp ../Transforms/Input.cpp)
upraise_publish(upraise-tblgen tblgen)
upraise_use_mlir(upraise-tblgen ${UPRAISE_ALL_OF_MLIR})
target_include_directories(upraise-tblgen PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(upraise-tblgen PRIVATE UpraiseProver UpraiseDialect)

add_executable(upraise-opt upraise-opt.cpp)
upraise_publish(upraise-opt opt)
upraise_use_mlir(upraise-opt MLIROptLib ${UPRAISE_ALL_OF_MLIR})
target_link_libraries(upraise-opt PRIVATE UpraiseTransforms UpraiseUpstream)
if(UPRAISE_STATIC_MLIR)
  # Its plugins call its copy of MLIR.
  target_link_options(upraise-opt PRIVATE LINKER:--export-dynamic)
endif()

add_library(UpraisePlugin MODULE Plugin.cpp)
upraise_use_mlir(UpraisePlugin)
target_link_libraries(UpraisePlugin PRIVATE UpraiseTransforms)
set_target_properties(UpraisePlugin PROPERTIES PREFIX "")

if(UPRAISE_LIBRARY_ONLY)
  return()
endif()

add_executable(upraise-compile upraise-compile.cpp Dependencies.cpp)
upraise_publish(upraise-compile compile)
upraise_use_mlir(upraise-compile)
target_link_libraries(upraise-compile PRIVATE UpraiseCompiler UpraiseRuleCompiler)

add_executable(upraise-run upraise-run.cpp Npy.cpp RunFile.cpp)
upraise_publish(upraise-run run)
upraise_use_mlir(upraise-run)
target_link_libraries(upraise-run PRIVATE UpraiseCompiler UpraiseRuntime)
