# Finds Vulkan headers of version 1.4 or later that come with their registry, vk.xml, and puts them first on every
# target's include path. It sets VULKAN_INCLUDE_DIR and VULKAN_REGISTRY. The loader may be of any version.
#
# Run with cmake -P, it only tells by its exit status whether there are any. That is how ./dev decides to fetch some.
cmake_minimum_required(VERSION 3.22)

function(tilewave_find_vulkan_headers)
    set(oldest 1.4)
    cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
    cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST environment_prefixes)
    # The headers are the same for every CPU, so a cross build can use the SDK's or those that ./dev unpacked.
    set(prefixes $ENV{VULKAN_SDK} ${CMAKE_PREFIX_PATH} ${environment_prefixes} ${CMAKE_SYSROOT}/usr/local
        ${CMAKE_SYSROOT}/usr ${root}/build/vulkan-headers)
    set(rejected "")
    foreach(prefix ${prefixes})
        set(header ${prefix}/include/vulkan/vulkan_core.h)
        set(registry ${prefix}/share/vulkan/registry/vk.xml)
        if(NOT EXISTS ${header})
            continue()
        endif()
        file(STRINGS ${header} line REGEX "^#define VK_HEADER_VERSION_COMPLETE ")
        string(REGEX REPLACE ".*([0-9]+), ([0-9]+), VK_HEADER_VERSION.*" "\\1.\\2" version "${line}")
        if(NOT version VERSION_GREATER_EQUAL oldest)
            string(APPEND rejected "\n  ${prefix} has only Vulkan ${version}")
        elseif(NOT EXISTS ${registry})
            string(APPEND rejected "\n  ${prefix} lacks share/vulkan/registry/vk.xml")
        else()
            set(VULKAN_INCLUDE_DIR ${prefix}/include PARENT_SCOPE)
            set(VULKAN_REGISTRY ${registry} PARENT_SCOPE)
            return()
        endif()
    endforeach()
    message(FATAL_ERROR "Tilewave needs the headers of Vulkan ${oldest} or later, with vk.xml, and found none."
        "${rejected}\nOn Debian or Ubuntu, `./dev build` fetches them. Elsewhere install Vulkan-Headers or the "
        "Vulkan SDK, and name its folder in VULKAN_SDK or CMAKE_PREFIX_PATH.")
endfunction()

tilewave_find_vulkan_headers()
if(NOT CMAKE_SCRIPT_MODE_FILE)
    message(STATUS "Vulkan headers: ${VULKAN_INCLUDE_DIR}")
    include_directories(BEFORE SYSTEM ${VULKAN_INCLUDE_DIR})
endif()
