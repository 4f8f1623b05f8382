tilewave_library(finding tw_base PkgConfig::JANSSON)
