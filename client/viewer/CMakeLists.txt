# Only SDL's headers are needed here. The library is loaded at run time.
pkg_check_modules(SDL2 REQUIRED sdl2)
tilewave_library(viewer tw_explain ${CMAKE_DL_LIBS})
target_include_directories(tw_viewer SYSTEM PRIVATE ${SDL2_INCLUDE_DIRS})
