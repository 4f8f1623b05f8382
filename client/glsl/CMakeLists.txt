pkg_check_modules(SHADERC REQUIRED IMPORTED_TARGET shaderc)
set(shaderc PkgConfig::SHADERC)

# Debian 12's shared shaderc lacks glslang, which it calls and which comes only as archives. Use archives there.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES ${shaderc})
check_symbol_exists(shaderc_compiler_initialize shaderc/shaderc.h SHADERC_LINKS_ALONE)
if(TILEWAVE_CLIENT_ONLY OR NOT SHADERC_LINKS_ALONE)
    pkg_check_modules(SHADERC_ARCHIVES REQUIRED shaderc_combined spirv)
    list(JOIN SHADERC_ARCHIVES_LINK_LIBRARIES " " archives)
    set(shaderc "-Wl,--start-group ${archives} -Wl,--end-group" $<IF:$<BOOL:${TILEWAVE_CLIENT_ONLY}>,-l:libstdc++.a,stdc++> m)
endif()

tilewave_library(glsl tw_base ${shaderc})
