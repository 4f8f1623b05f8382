pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
tilewave_library(json tw_base PkgConfig::JANSSON)
