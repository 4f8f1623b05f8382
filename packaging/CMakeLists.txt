# The man page is made from the command's own help, so a cross build, which cannot run it, has none.
if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT tilewave.1
        COMMAND ${CMAKE_COMMAND} -DCOMMAND=$<TARGET_FILE:tilewave> -DVERSION=${PROJECT_VERSION}
            -DOUTPUT=tilewave.1 -P ${CMAKE_CURRENT_SOURCE_DIR}/ManPage.cmake
        DEPENDS tilewave $<TARGET_NAME_IF_EXISTS:tilewave-compiler> ManPage.cmake tilewave.1.in VERBATIM)
    add_custom_target(man_page ALL DEPENDS tilewave.1)
    add_dependencies(product man_page)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tilewave.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

install(FILES tilewave.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME tilewave)
install(FILES tilewave.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _tilewave)

set(doc_folder ${CMAKE_INSTALL_DATADIR}/doc/tilewave)
install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md ../LICENSE DESTINATION ${doc_folder})
install(DIRECTORY ../docs DESTINATION ${doc_folder})

# The notices of the libraries that are linked in, from the Debian packages that the build used.
foreach(package llvm-19-dev libshaderc-dev glslang-dev spirv-tools libdraco-dev libjansson-dev libpng-dev zlib1g-dev
                libjpeg62-turbo-dev libjpeg-turbo8-dev libzstd-dev libstb-dev libxxhash-dev)
    if(EXISTS /usr/share/doc/${package}/copyright)
        file(REAL_PATH /usr/share/doc/${package}/copyright notice)
        install(FILES ${notice} DESTINATION ${doc_folder}/third-party RENAME ${package})
    endif()
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME tilewave-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_NAME tilewave)
set(CPACK_PACKAGE_CONTACT "The Tilewave project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Software GPU: a Vulkan driver and a command to render and test with it")
set(CPACK_PACKAGE_DESCRIPTION "Tilewave draws the same bits on every CPU. Its driver is outside the Vulkan loader's
search path: a program gets it through `tilewave exec`, and a real GPU stays the default.
This software is based in part on the work of the Independent JPEG Group.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded only when a window, a model, a picture or a video needs them.
set(optional libsdl2-2.0-0 libxcb1 libxcb-shm0 libxcb-randr0 libx11-xcb1 libwayland-client0 "libassimp5 | libassimp6"
    libmeshoptimizer2d libwebp7 libopenexr-3-1-30)
list(JOIN optional ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
include(CPack)
