pkg_check_modules(SHADERC REQUIRED IMPORTED_TARGET shaderc)
tilewave_library(glsl tw_base PkgConfig::SHADERC)
