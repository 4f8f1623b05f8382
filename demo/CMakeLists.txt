add_subdirectory(workloads)
if(NOT TILEWAVE_CLIENT_ONLY)
    add_subdirectory(modeller)
endif()

# The command looks for the demo scenes beside itself, then where they are installed.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/scenes ${PROJECT_BINARY_DIR}/scenes SYMBOLIC)
install(DIRECTORY scenes examples DESTINATION ${CMAKE_INSTALL_DATADIR}/tilewave)
