cmake_minimum_required(VERSION 3.22)
project(Tilewave VERSION 0.1.0 LANGUAGES C CXX)

option(TILEWAVE_CLIENT_ONLY "Build only the Vulkan client, without LLVM, SDL2 or the driver" OFF)
option(TILEWAVE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TILEWAVE_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(TILEWAVE_FUZZ "Add libFuzzer's coverage counters; needs Clang" OFF)
option(TILEWAVE_WERROR "Treat warnings as errors" OFF)
option(TILEWAVE_TESTS "Build the tests, if cmocka is installed" ON)

include(GNUInstallDirs)
include(cmake/Flags.cmake)
include(cmake/Modules.cmake)
include(cmake/Shaders.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

set(folders ir passes jit raster driver client demo golden cli)
if(TILEWAVE_CLIENT_ONLY)
    # One file to copy to another machine: it needs only the C library and the Vulkan loader there.
    set(folders ir/profile jit/gpu/launch client demo golden cli)
    set(CMAKE_FIND_LIBRARY_SUFFIXES .a .so)
    add_compile_options(-ffunction-sections -fdata-sections)
    add_link_options(LINKER:--gc-sections $<$<CONFIG:Release>:-s>)
else()
    include(cmake/VulkanHeaders.cmake)
endif()

add_subdirectory(base)
foreach(folder ${folders})
    add_subdirectory(${folder})
endforeach()

# What a user runs, without the tests.
add_custom_target(product DEPENDS tilewave)
if(NOT TILEWAVE_CLIENT_ONLY)
    add_dependencies(product vulkan_tilewave tilewave-compiler)
endif()

add_subdirectory(packaging)

if(TILEWAVE_TESTS AND NOT TILEWAVE_CLIENT_ONLY)
    pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
    if(CMOCKA_FOUND)
        enable_testing()
        add_subdirectory(tests)
    endif()
endif()
