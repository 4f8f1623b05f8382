include(${PROJECT_SOURCE_DIR}/cmake/Shaders.cmake)
add_subdirectory(glsl)
add_subdirectory(shaders)
add_subdirectory(workloads)

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
file(GLOB readers CONFIGURE_DEPENDS scene/*.c gltf/*.c scenefile/*.c)
add_library(tw_scene STATIC ${readers} $<TARGET_OBJECTS:tw_workloads>)
target_link_libraries(tw_scene PUBLIC tw_glsl tw_shaders tw_workload_shaders tw_picture PkgConfig::JANSSON
    ${CMAKE_DL_LIBS})

add_subdirectory(render)
if(NOT TILEWAVE_CLIENT_ONLY)
    add_subdirectory(viewer)
    add_subdirectory(modeller)
endif()

# The command looks for the demo scenes beside itself, then where they are installed.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/scenes ${PROJECT_BINARY_DIR}/scenes SYMBOLIC)
install(DIRECTORY scenes examples DESTINATION ${CMAKE_INSTALL_DATADIR}/tilewave)
