# The files of profiles/ become the strings of profile_builtins, with portable first and the rest by name.
file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/profiles/*.json)
list(TRANSFORM files REPLACE "\\.json$" "")
list(SORT files)
list(PREPEND files ${PROJECT_SOURCE_DIR}/profiles/portable)
list(REMOVE_DUPLICATES files)
list(TRANSFORM files APPEND .json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
foreach(file ${files})
    get_filename_component(name ${file} NAME_WE)
    file(READ ${file} text HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" text ${text})
    string(APPEND entries "    {\"${name}\", \"${text}\"},\n")
endforeach()
file(CONFIGURE OUTPUT builtins.c CONTENT [[
#include "ir/profile/internal.h"
const profile_builtin profile_builtins[] = {
@entries@    {0},
};
]] @ONLY)

tilewave_library(profile tw_base jansson)
target_sources(tw_profile PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/builtins.c)
