pkg_check_modules(SHADERC REQUIRED IMPORTED_TARGET shaderc SPIRV-Tools)
if(TILEWAVE_CLIENT_ONLY)
    set(required REQUIRED)
endif()
pkg_check_modules(SHADERC_ARCHIVES ${required} shaderc_combined spirv)
list(JOIN SHADERC_ARCHIVES_LINK_LIBRARIES " " archives)
set(archives "-Wl,--start-group ${archives} -Wl,--end-group")

# We prefer the archives, in which builtins.c can intercept this function: glslang::TPpContext::setInput. Debian 12's
# shared shaderc does not even link alone, since it lacks glslang.
set(set_input _ZN7glslang10TPpContext8setInputERNS_13TInputScannerEb)
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES ${archives} stdc++ m)
check_c_source_compiles("void ${set_input}(void), shaderc_compiler_initialize(void);
    int main(void) { ${set_input}(); shaderc_compiler_initialize(); }" GLSLANG_CAN_BE_WRAPPED)

if(GLSLANG_CAN_BE_WRAPPED OR TILEWAVE_CLIENT_ONLY)
    tilewave_library(glsl tw_base ${archives} ${CXX_RUNTIME} m)
else()
    tilewave_library(glsl tw_base PkgConfig::SHADERC)
endif()
if(GLSLANG_CAN_BE_WRAPPED)
    set_source_files_properties(builtins.c PROPERTIES COMPILE_DEFINITIONS GLSLANG_SET_INPUT="${set_input}")
    target_link_options(tw_glsl INTERFACE LINKER:--wrap=${set_input},--undefined=__wrap_${set_input})
endif()
