file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(vulkan_tilewave MODULE ${sources})
# Only xcb's headers are needed. The library is loaded when a program makes a surface.
pkg_check_modules(XCB REQUIRED xcb)
target_include_directories(vulkan_tilewave SYSTEM PRIVATE ${XCB_INCLUDE_DIRS})
target_link_libraries(vulkan_tilewave PRIVATE tw_raster ${CMAKE_DL_LIBS})
target_compile_definitions(vulkan_tilewave PRIVATE
    TILEWAVE_VERSION_MAJOR=${PROJECT_VERSION_MAJOR}
    TILEWAVE_VERSION_MINOR=${PROJECT_VERSION_MINOR}
    TILEWAVE_VERSION_PATCH=${PROJECT_VERSION_PATCH})
# Vulkan fixes the parameters of every entry point.
target_compile_options(vulkan_tilewave PRIVATE -Wno-unused-parameter)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# LLVM keeps memory in globals that it never frees, so the library stays loaded rather than leak it each time.
target_link_options(vulkan_tilewave PRIVATE LINKER:--version-script=${exports},--gc-sections,-z,nodelete)
target_link_options(vulkan_tilewave PRIVATE LINKER:--wrap=__cxa_atexit) # see exit.c
if(NOT TILEWAVE_SANITIZE)
    target_link_options(vulkan_tilewave PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(vulkan_tilewave PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${exports} INSTALL_RPATH_USE_LINK_PATH ON
    PRIVATE_LLVM ON)

set(library_folder .)
configure_file(tilewave_icd.json.in ${PROJECT_BINARY_DIR}/tilewave_icd.json @ONLY)

# The installed manifest is outside the loader's search path, so that no program picks Tilewave over a real GPU
# by accident. It names the library by a relative path, so that the prefix can move.
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_DATADIR}/tilewave ${CMAKE_INSTALL_FULL_LIBDIR})
configure_file(tilewave_icd.json.in installed/tilewave_icd.json @ONLY)
install(TARGETS vulkan_tilewave LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/installed/tilewave_icd.json DESTINATION ${CMAKE_INSTALL_DATADIR}/tilewave)
