# The installed package. The tools find the rule files relative to themselves.

include(CMakePackageConfigHelpers)

install(TARGETS UpraiseMLIR UpraiseMatch UpraiseDialect UpraiseTransforms UpraiseRuntime
                upraise-tblgen upraise-opt upraise-compile upraise-run
        EXPORT UpraiseTargets RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS UpraisePlugin LIBRARY DESTINATION lib)
install(DIRECTORY include/upraise ${PROJECT_BINARY_DIR}/include/upraise DESTINATION include
        FILES_MATCHING PATTERN *.h PATTERN *.td PATTERN *.h.inc
        PATTERN CMakeFiles EXCLUDE PATTERN Compiler EXCLUDE)
install(DIRECTORY patterns DESTINATION share/upraise)

configure_package_config_file(cmake/UpraiseConfig.cmake.in package/UpraiseConfig.cmake
  INSTALL_DESTINATION lib/cmake/Upraise)
write_basic_package_version_file(package/UpraiseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT UpraiseTargets NAMESPACE Upraise:: DESTINATION lib/cmake/Upraise)
install(FILES ${PROJECT_BINARY_DIR}/package/UpraiseConfig.cmake
              ${PROJECT_BINARY_DIR}/package/UpraiseConfigVersion.cmake
              cmake/Rules.cmake cmake/Plugin.cpp.in
        DESTINATION lib/cmake/Upraise)

# What the Python wheel holds: the compiler, the runtime, and the files that users' rules include.
set(wheel COMPONENT Wheel EXCLUDE_FROM_ALL)
install(TARGETS upraise-compile UpraiseDialect UpraiseTransforms UpraiseRuntime
        RUNTIME DESTINATION bin ${wheel} LIBRARY DESTINATION lib ${wheel})
install(DIRECTORY include/upraise DESTINATION include ${wheel}
        FILES_MATCHING PATTERN *.td PATTERN Runtime.h PATTERN TensorType.h)
# Deploying for another architecture builds the runtime anew.
install(DIRECTORY lib/Runtime DESTINATION lib ${wheel} PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY patterns DESTINATION share/upraise ${wheel})
