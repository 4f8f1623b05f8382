# This folder compares pictures and writes reports, and needs no Vulkan device.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(tw_golden STATIC ${sources})
target_link_libraries(tw_golden PUBLIC tw_picture)
file(GLOB_RECURSE assets CONFIGURE_DEPENDS *.css *.js)
set_source_files_properties(assets.c PROPERTIES
    COMPILE_DEFINITIONS ASSET_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
    OBJECT_DEPENDS "${assets}")

# Its subfolders render scenes through the client, for the subcommands that draw, test and explain them.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(tw_golden_commands STATIC ${sources})
target_link_libraries(tw_golden_commands PUBLIC tw_golden tw_explain)
