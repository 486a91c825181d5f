# What the Python wheel holds beside the Python: the target UpraiseWheel builds it, and the
# component Wheel installs it. auditwheel then adds Z3, MPFR, GMP and zstd.

set(tools upraise-compile upraise-opt upraise-run upraise-tblgen)
set(libraries UpraiseDialect UpraiseRuntime UpraiseTransforms)
file(REAL_PATH ${UPRAISE_LINKER} linker)

# The distribution's libLLVM.so has twenty targets, and needs libxml2 and ICU: too much for a
# wheel. This one has the same name, and only what we, MLIR and lld call.
set(version ${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR})
set(imports ${CMAKE_CURRENT_BINARY_DIR}/imports.ld)
set(users ${tools} ${libraries} MLIR)
list(TRANSFORM users REPLACE ".+" "$<TARGET_FILE:\\0>")
add_custom_command(
  OUTPUT ${imports}
  COMMAND ${CMAKE_COMMAND} -DNM=${LLVM_TOOLS_BINARY_DIR}/llvm-nm "-DUSERS=${users};${linker}"
          -DVERSION=${version} -DOUTPUT=${imports} -P ${CMAKE_CURRENT_SOURCE_DIR}/Imports.cmake
  DEPENDS Imports.cmake ${users} ${linker}
  VERBATIM)
file(GLOB archives ${LLVM_LIBRARY_DIR}/libLLVM*.a)

add_library(UpraiseWheelLLVM MODULE EXCLUDE_FROM_ALL Missing.cpp ${imports})
set_target_properties(UpraiseWheelLLVM PROPERTIES OUTPUT_NAME LLVM SUFFIX .so.${version}
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} LINK_DEPENDS ${imports} INSTALL_RPATH "")
target_include_directories(UpraiseWheelLLVM SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(UpraiseWheelLLVM PRIVATE -fno-sanitize=all)
target_link_libraries(UpraiseWheelLLVM PRIVATE ${archives} -l:libz.so.1 -l:libzstd.so.1)
target_link_options(UpraiseWheelLLVM PRIVATE -fuse-ld=lld ${imports}
  LINKER:-soname=libLLVM.so.${version},-Bsymbolic-functions,--gc-sections,--no-undefined,-z,nodelete)

add_custom_target(UpraiseWheel)
add_dependencies(UpraiseWheel UpraiseWheelLLVM)

set(wheel COMPONENT Wheel EXCLUDE_FROM_ALL)
install(TARGETS ${tools} ${libraries} UpraiseWheelLLVM
        RUNTIME DESTINATION bin ${wheel} LIBRARY DESTINATION lib ${wheel})
install(FILES $<TARGET_FILE:MLIR> DESTINATION lib ${wheel})
install(PROGRAMS ${linker} DESTINATION libexec RENAME ld.lld ${wheel})
# PyTorch has its own. A saved model that runs without PyTorch takes its threads from this one.
find_library(UPRAISE_GOMP libgomp.so.1)
file(REAL_PATH ${UPRAISE_GOMP} gomp)
install(FILES ${gomp} DESTINATION lib RENAME libgomp.so.1 ${wheel})

# What users' rules include.
list(GET MLIR_INCLUDE_DIRS 0 mlir_include_dir)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/upraise ${mlir_include_dir}/mlir DESTINATION include
        ${wheel} FILES_MATCHING PATTERN *.td PATTERN Runtime.h PATTERN TensorType.h)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/patterns DESTINATION share/upraise ${wheel})
# Deploying for another architecture builds the runtime anew.
install(DIRECTORY ../Runtime DESTINATION lib ${wheel} PATTERN CMakeLists.txt EXCLUDE)

if(NOT SKBUILD_METADATA_DIR)
  return()
endif()

# The notices of the Debian packages that the wheel has parts of, and the licences that they cite.
# GCC's covers libgomp, and the C++ library inside the runtime.
set(licenses ${SKBUILD_METADATA_DIR}/licenses)
foreach(package libllvm22 libmlir-22 lld-22 libz3-4 libmpfr6 libgmp10 libzstd1 libgomp1)
  set(notice /usr/share/doc/${package}/copyright)
  if(NOT EXISTS ${notice})
    # ./dev wheel checks that none is missing from a wheel for others.
    continue()
  endif()
  install(FILES ${notice} DESTINATION ${licenses}/${package} ${wheel})
  file(READ ${notice} text)
  string(REGEX MATCHALL "/usr/share/common-licenses/[-.A-Za-z0-9]*[A-Za-z0-9]" cited "${text}")
  foreach(link IN LISTS cited)
    file(REAL_PATH ${link} license)
    install(FILES ${license} DESTINATION ${licenses}/common-licenses ${wheel})
  endforeach()
endforeach()
# Debian's notice for LLVM lacks the terms of its regular expressions, and of what these headers declare.
list(GET LLVM_INCLUDE_DIRS 0 llvm_include_dir)
install(FILES /usr/share/common-licenses/BSD ${llvm_include_dir}/llvm/Support/ConvertUTF.h
              ${llvm_include_dir}/llvm/Support/xxhash.h
        DESTINATION ${licenses}/libllvm22 OPTIONAL ${wheel})
