add_executable(generate_textures generate.c ../scene/linear.c ../scene/noise.c)
target_link_libraries(generate_textures PRIVATE m)
# ThreadSanitizer cannot start under some kernels' address randomization, which the build does not turn off.
target_compile_options(generate_textures PRIVATE -fno-sanitize=all)
target_link_options(generate_textures PRIVATE -fno-sanitize=all)

add_custom_command(OUTPUT textures.c COMMAND generate_textures textures.c DEPENDS generate_textures VERBATIM)
add_library(tw_textures STATIC ${CMAKE_CURRENT_BINARY_DIR}/textures.c)
