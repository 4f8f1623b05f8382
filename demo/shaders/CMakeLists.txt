# Each NAME.STAGE here becomes the SPIR-V constant shader_NAME_STAGE, so models start without compiling GLSL.
find_program(GLSLC glslc REQUIRED)
file(GLOB shaders CONFIGURE_DEPENDS *.vert *.frag)
foreach(shader ${shaders})
    get_filename_component(name ${shader} NAME)
    string(MAKE_C_IDENTIFIER ${name} name)
    set(vulkan vulkan1.0)
    if(name MATCHES subgroup)
        set(vulkan vulkan1.1)
    endif()
    set(words ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
    add_custom_command(OUTPUT ${words}
        COMMAND ${GLSLC} -Werror --target-env=${vulkan} -mfmt=c -I ${PROJECT_SOURCE_DIR}
            -MD -MF ${words}.d -o ${words} ${shader}
        DEPENDS ${shader} DEPFILE ${words}.d VERBATIM)
    file(CONFIGURE OUTPUT ${name}.c CONTENT [[
#include "demo/shaders/shaders.h"
static const uint32_t words[] =
#include "@name@.inc"
;
const glsl_spirv shader_@name@ = {words, COUNT_OF(words)};
]] @ONLY)
    list(APPEND generated ${CMAKE_CURRENT_BINARY_DIR}/${name}.c ${words})
endforeach()
add_library(tw_shaders STATIC ${generated})
