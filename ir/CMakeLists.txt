add_subdirectory(profile)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/ir/profile/[^/]*$")
add_library(tw_ir STATIC ${sources})
target_link_libraries(tw_ir PUBLIC tw_profile)
