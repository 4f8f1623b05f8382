# This part needs no Vulkan loader.
add_library(tw_environment STATIC environment.c)
target_link_libraries(tw_environment PUBLIC tw_base tw_profile)

add_library(tw_setup STATIC device_select.c install.c program.c render_settings.c)
target_link_libraries(tw_setup PUBLIC tw_environment tw_render)

file(RELATIVE_PATH data_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/tilewave)
file(RELATIVE_PATH program_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/tilewave)
file(RELATIVE_PATH command_folder ${CMAKE_INSTALL_FULL_LIBEXECDIR}/tilewave ${CMAKE_INSTALL_FULL_BINDIR})
set_source_files_properties(install.c PROPERTIES COMPILE_DEFINITIONS
    "INSTALL_DATA_FOLDER=\"${data_folder}\";INSTALL_PROGRAM_FOLDER=\"${program_folder}\";INSTALL_COMMAND_FOLDER=\"${command_folder}\"")
