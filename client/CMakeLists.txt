add_subdirectory(glsl)
add_subdirectory(shaders)
add_subdirectory(textures)

file(GLOB_RECURSE readers CONFIGURE_DEPENDS scene/*.c load/*.c)
add_library(tw_scene STATIC ${readers})
target_link_libraries(tw_scene PUBLIC tw_glsl tw_shaders tw_textures tw_picture PkgConfig::JANSSON ${CMAKE_DL_LIBS})

# Only assimp's headers are needed here. The library is loaded at run time, where it is installed.
find_path(ASSIMP_INCLUDE_DIR assimp/cimport.h REQUIRED)
target_include_directories(tw_scene SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR})

add_subdirectory(render)
add_subdirectory(setup)
add_subdirectory(measure)
if(NOT TILEWAVE_CLIENT_ONLY)
    add_subdirectory(viewer)
endif()
