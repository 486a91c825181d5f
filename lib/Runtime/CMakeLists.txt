add_library(UpraiseManifest STATIC Manifest.cpp)
target_include_directories(UpraiseManifest PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib)
set_target_properties(UpraiseManifest PROPERTIES POSITION_INDEPENDENT_CODE ON)

# Its own copy of the C++ library keeps it loadable into any process.
add_library(UpraiseRuntime SHARED Runtime.cpp)
target_include_directories(UpraiseRuntime PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(UpraiseRuntime PRIVATE UpraiseManifest ${CMAKE_DL_LIBS})
target_link_options(UpraiseRuntime PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
