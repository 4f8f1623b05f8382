add_library(tw_options STATIC options.c driver_options.c)
target_link_libraries(tw_options PUBLIC tw_base tw_profile)

file(GLOB sources CONFIGURE_DEPENDS *.c bench/*.c testing/*.c)
list(FILTER sources EXCLUDE REGEX "/(options|driver_options|cmd_view)\\.c$")
add_executable(tilewave ${sources})
target_link_libraries(tilewave PRIVATE tw_options tw_render tw_golden tw_finding)
if(TILEWAVE_CLIENT_ONLY)
    target_compile_definitions(tilewave PRIVATE TILEWAVE_CLIENT_ONLY)
else()
    target_sources(tilewave PRIVATE cmd_view.c)
    target_link_libraries(tilewave PRIVATE tw_viewer)
endif()
set_target_properties(tilewave PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS tilewave)

file(RELATIVE_PATH data_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/tilewave)
file(RELATIVE_PATH program_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/tilewave)
set_source_files_properties(install.c PROPERTIES COMPILE_DEFINITIONS
    "INSTALL_DATA_FOLDER=\"${data_folder}\";INSTALL_PROGRAM_FOLDER=\"${program_folder}\"")

if(NOT TILEWAVE_CLIENT_ONLY)
    add_subdirectory(compiler)
endif()
