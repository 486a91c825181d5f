# The installed package. The tools find the rule files relative to themselves.

include(CMakePackageConfigHelpers)

get_property(targets GLOBAL PROPERTY UPRAISE_PUBLISHED)
if(UPRAISE_STATIC_MLIR)
  # A static UpraiseTransforms does not hold these.
  list(APPEND targets UpraiseRuleCompiler UpraiseUpstream)
endif()
install(TARGETS UpraiseLLVM UpraiseMLIR ${targets} EXPORT UpraiseTargets
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
if(UPRAISE_LIBRARY_ONLY)
  set(left_out PATTERN Runtime EXCLUDE)
endif()
install(TARGETS UpraisePlugin LIBRARY DESTINATION lib)
install(DIRECTORY include/upraise ${PROJECT_BINARY_DIR}/include/upraise DESTINATION include
        FILES_MATCHING PATTERN *.h PATTERN *.td PATTERN *.h.inc
        PATTERN CMakeFiles EXCLUDE PATTERN Compiler EXCLUDE ${left_out})
install(DIRECTORY patterns DESTINATION share/upraise)

configure_package_config_file(cmake/UpraiseConfig.cmake.in package/UpraiseConfig.cmake
  INSTALL_DESTINATION lib/cmake/Upraise)
write_basic_package_version_file(package/UpraiseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT UpraiseTargets NAMESPACE Upraise:: DESTINATION lib/cmake/Upraise)
install(FILES ${PROJECT_BINARY_DIR}/package/UpraiseConfig.cmake
              ${PROJECT_BINARY_DIR}/package/UpraiseConfigVersion.cmake
              cmake/Drr.cmake cmake/Fit.cmake cmake/Rules.cmake cmake/Plugin.cpp.in
        DESTINATION lib/cmake/Upraise)
