# The options that tilewave-compiler has too.
add_library(tw_options STATIC options/options.c options/device_options.c options/source_options.c)
target_link_libraries(tw_options PUBLIC tw_environment tw_glsl)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/cmd_view\\.c$")
add_executable(tilewave ${sources} options/render_options.c options/output_options.c options/scene_options.c
    options/explain_options.c)
target_link_libraries(tilewave PRIVATE tw_options tw_golden_commands tw_measure tw_workloads tw_bundle)
if(TILEWAVE_CLIENT_ONLY)
    target_compile_definitions(tilewave PRIVATE TILEWAVE_CLIENT_ONLY)
    target_sources(tilewave PRIVATE compiler/run/files.c compiler/run/print.c ../ir/float.c compiler/output.c)
    target_link_libraries(tilewave PRIVATE tw_launch)
else()
    target_sources(tilewave PRIVATE cmd_view.c)
    target_link_libraries(tilewave PRIVATE tw_viewer)
endif()
set_target_properties(tilewave PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS tilewave)

if(NOT TILEWAVE_CLIENT_ONLY)
    add_subdirectory(compiler)
endif()
