pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2)
tilewave_library(viewer tw_render PkgConfig::SDL2)
