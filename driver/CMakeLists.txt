# The version that the driver reports and has entry points for, however new the headers are.
set(api_version 1.4.309)

# The tables of api/tables.h. Python runs on the build machine, and what it writes is the same for every CPU.
find_program(PYTHON3 python3 REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(GLOB generator CONFIGURE_DEPENDS api/generator/*.py)
add_custom_command(OUTPUT ${generated}/declarations.h ${generated}/tables.c
    COMMAND ${PYTHON3} -B api/generator/generate.py --registry ${VULKAN_REGISTRY} --api-version ${api_version}
        --extensions api/extensions.txt --output ${generated}
    DEPENDS ${generator} api/extensions.txt ${VULKAN_REGISTRY}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMENT "Generating the Vulkan tables" VERBATIM)
add_custom_target(vulkan_tables DEPENDS ${generated}/declarations.h ${generated}/tables.c)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(vulkan_tilewave MODULE ${sources} ${generated}/tables.c)
add_dependencies(vulkan_tilewave vulkan_tables tilewave_llvm tilewave_gpu)
target_include_directories(vulkan_tilewave PRIVATE ${PROJECT_BINARY_DIR})
# Only the headers of the window systems are needed. Their libraries are loaded when a program makes a surface.
pkg_check_modules(WINDOWS REQUIRED xcb xcb-shm xcb-randr wayland-client)
target_include_directories(vulkan_tilewave SYSTEM PRIVATE ${WINDOWS_INCLUDE_DIRS})
target_link_libraries(vulkan_tilewave PRIVATE tw_raster ${CMAKE_DL_LIBS})
target_compile_definitions(vulkan_tilewave PRIVATE
    HAS_PRIVATE_LLVM=$<TARGET_PROPERTY:tilewave_llvm,HAS_PRIVATE_LLVM>
    TILEWAVE_VERSION_MAJOR=${PROJECT_VERSION_MAJOR}
    TILEWAVE_VERSION_MINOR=${PROJECT_VERSION_MINOR}
    TILEWAVE_VERSION_PATCH=${PROJECT_VERSION_PATCH})
# Vulkan fixes the parameters of every entry point.
target_compile_options(vulkan_tilewave PRIVATE -Wno-unused-parameter)
# Debian builds Jansson's archive for executables, and a shared library may not refer to libc's `stdin` as its
# json_loadf does. The driver never calls that, so any symbol of its own can stand in.
target_link_options(vulkan_tilewave PRIVATE LINKER:--wrap=stdin,--defsym=__wrap_stdin=json_loadf)
tilewave_shared_library(vulkan_tilewave)

set(library_folder .)
configure_file(tilewave_icd.json.in ${PROJECT_BINARY_DIR}/tilewave_icd.json @ONLY)

# The installed manifest is outside the loader's search path, so that no program picks Tilewave over a real GPU
# by accident. It names the library by a relative path, so that the prefix can move.
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_DATADIR}/tilewave ${CMAKE_INSTALL_FULL_LIBDIR})
configure_file(tilewave_icd.json.in installed/tilewave_icd.json @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/installed/tilewave_icd.json DESTINATION ${CMAKE_INSTALL_DATADIR}/tilewave)
