add_subdirectory(glsl)
add_subdirectory(shaders)
add_subdirectory(textures)

# Draco has only a C++ interface, whose ABI changes with each release, so its archive is linked in.
find_library(LIBDRACO NAMES libdraco.a draco REQUIRED)
file(GLOB_RECURSE readers CONFIGURE_DEPENDS scene/*.c load/*.c load/*.cpp)
add_library(tw_scene STATIC ${readers})
target_link_libraries(tw_scene PUBLIC tw_glsl tw_shaders tw_textures tw_picture tw_json tw_profile ${LIBDRACO})

# Only the headers of assimp and meshoptimizer are needed here. The libraries are loaded at run time, where they are
# installed.
find_path(ASSIMP_INCLUDE_DIR assimp/cimport.h REQUIRED)
find_path(MESHOPT_INCLUDE_DIR meshoptimizer.h REQUIRED)
find_path(DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
target_include_directories(tw_scene SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR} ${MESHOPT_INCLUDE_DIR} ${DRACO_INCLUDE_DIR})

add_subdirectory(render)
add_subdirectory(setup)
add_subdirectory(measure)
add_subdirectory(explain)
if(NOT TILEWAVE_CLIENT_ONLY)
    add_subdirectory(viewer)
endif()
