# tilewave_shaders(LIBRARY PREFIX): the library tw_LIBRARY, in which each NAME.STAGE of this folder is the SPIR-V
# constant PREFIX_NAME_STAGE. The folder's shaders.h declares them. They keep their lines and source, for traces and reports.
function(tilewave_shaders library prefix)
    find_program(GLSLC glslc REQUIRED)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    file(GLOB shaders CONFIGURE_DEPENDS *.vert *.tesc *.tese *.geom *.frag *.comp)
    foreach(shader ${shaders})
        get_filename_component(file ${shader} NAME)
        string(MAKE_C_IDENTIFIER ${file} name)
        set(vulkan vulkan1.0)
        if(name MATCHES subgroup)
            set(vulkan vulkan1.1)
        endif()
        set(words ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
        add_custom_command(OUTPUT ${words}
            COMMAND ${GLSLC} -Werror --target-env=${vulkan} -mfmt=c -g -I . -o ${words} ${folder}/${file}
            # A depfile needs whole paths.
            COMMAND ${GLSLC} -M -MF ${words}.d -MT ${words} -I ${PROJECT_SOURCE_DIR} ${shader}
            WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
            DEPENDS ${shader} DEPFILE ${words}.d VERBATIM)
        file(CONFIGURE OUTPUT ${name}.c CONTENT [[
#include "@folder@/shaders.h"
static const uint32_t words[] =
#include "@name@.inc"
;
const glsl_spirv @prefix@_@name@ = {.words = words, .word_count = COUNT_OF(words)};
]] @ONLY)
        list(APPEND generated ${CMAKE_CURRENT_BINARY_DIR}/${name}.c ${words})
    endforeach()
    add_library(tw_${library} STATIC ${generated})
endfunction()
