add_subdirectory(glsl)
add_subdirectory(shaders)

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
file(GLOB_RECURSE readers CONFIGURE_DEPENDS scene/*.c load/*.c)
add_library(tw_scene STATIC ${readers} $<TARGET_OBJECTS:tw_workloads>)
target_link_libraries(tw_scene PUBLIC tw_glsl tw_shaders tw_workload_shaders tw_picture PkgConfig::JANSSON
    ${CMAKE_DL_LIBS})

add_subdirectory(render)
if(NOT TILEWAVE_CLIENT_ONLY)
    add_subdirectory(viewer)
endif()
