add_subdirectory(workloads)
if(NOT TILEWAVE_CLIENT_ONLY)
    add_subdirectory(modeller)
endif()

# The command looks for the demo scenes beside itself, then where they are installed.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/scenes ${PROJECT_BINARY_DIR}/scenes SYMBOLIC)
install(DIRECTORY scenes examples pitfalls DESTINATION ${CMAKE_INSTALL_DATADIR}/tilewave)

# `tilewave survey` carries the scenes and the pitfalls inside the command, so that one file is all that a machine
# with a GPU needs.
file(GLOB files CONFIGURE_DEPENDS scenes/* pitfalls/*)
list(FILTER files EXCLUDE REGEX "\\.(png|comp)$")
foreach(file ${files})
    get_filename_component(name ${file} NAME)
    string(MAKE_C_IDENTIFIER ${name} symbol)
    string(APPEND contents "EMBED(${symbol}, \"${file}\");\n")
    string(APPEND rows "    {\"${name}\", ${symbol}, ${symbol}_end},\n")
endforeach()
file(CONFIGURE OUTPUT bundle.c CONTENT [[
#include "base/embed.h"
#include "demo/bundle.h"
@contents@const demo_file demo_bundle[] = {
@rows@    {0},
};
]] @ONLY)
add_library(tw_bundle STATIC ${CMAKE_CURRENT_BINARY_DIR}/bundle.c)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/bundle.c PROPERTIES OBJECT_DEPENDS "${files}")
