add_library(UpraiseManifest STATIC Cpu.cpp Manifest.cpp)
target_include_directories(UpraiseManifest PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib)

# Its own copy of the C++ library keeps it loadable into any process.
add_library(UpraiseRuntime SHARED Checksum.cpp Code.cpp FindObject.cpp Folder.cpp Image.cpp
  Journal.cpp Memory.cpp Model.cpp Run.cpp Runtime.cpp Threads.cpp Variants.cpp WeightsFile.cpp)
upraise_publish(UpraiseRuntime Runtime)
# For a libgomp beside it, as in the wheel.
set_target_properties(UpraiseRuntime PROPERTIES INSTALL_RPATH $ORIGIN)
target_include_directories(UpraiseRuntime PUBLIC ${UPRAISE_INCLUDE_DIRS})
target_link_libraries(UpraiseRuntime PRIVATE UpraiseManifest ${CMAKE_DL_LIBS})
# Parts of that library which it does not use would need a newer glibc than 2.34.
target_link_options(UpraiseRuntime PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--as-needed,--gc-sections
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
