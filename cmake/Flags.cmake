# Compiler settings for every target.

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE ${CMAKE_C_FLAGS_RELEASE})
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# LLVM may be outside the system's folders. A run path that is rewritten on installation would end in an empty
# entry until then, and that means the current folder.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE TILEWAVE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wundef -Wvla -Wformat=2 -Wwrite-strings -Wpointer-arith
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(TILEWAVE_WERROR)
    add_compile_options(-Werror)
endif()

# The same bits on every CPU: the compiler must not fuse a*b+c where the hardware happens to allow it.
add_compile_options(-ffp-contract=off -fno-math-errno)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_compile_options(-msse4.1)
endif()

# The disk cache tells builds apart by this id.
add_link_options(LINKER:--build-id)

# Most programs here link shaderc's large archives, which takes the default linker seconds each.
include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=mold HAVE_MOLD)
if(HAVE_MOLD)
    add_link_options(-fuse-ld=mold)
endif()

# What we install needs no shared library but glibc's and the Vulkan loader, so that one build runs on any later
# distribution. The sanitizers need the shared C++ runtime.
set(CXX_RUNTIME -lstdc++)
if(NOT TILEWAVE_SANITIZE AND NOT TILEWAVE_SANITIZE_THREADS)
    set(CXX_RUNTIME -l:libstdc++.a)
    add_link_options(-static-libgcc -static-libstdc++)
endif()

if(TILEWAVE_SANITIZE)
    add_compile_options(-O1 -UNDEBUG -fsanitize=address,undefined -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()
if(TILEWAVE_SANITIZE_THREADS)
    add_compile_options(-O1 -UNDEBUG -fsanitize=thread)
    add_link_options(-fsanitize=thread)
endif()
if(TILEWAVE_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
    add_link_options(-fsanitize=fuzzer-no-link)
endif()
