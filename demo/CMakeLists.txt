add_subdirectory(glsl)
