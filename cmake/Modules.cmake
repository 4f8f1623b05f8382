# tilewave_library(NAME LIBS...): the static library tw_NAME, from every C file in and below this folder.
function(tilewave_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    add_library(tw_${name} STATIC ${sources})
    target_link_libraries(tw_${name} PUBLIC ${ARGN})
endfunction()

# tilewave_tests(LIBS...): one cmocka program and one CTest entry, FOLDER.NAME, for each test_NAME.c in this
# folder. The folder's other C files are shared by those programs, as the library tests_FOLDER.
# A program that exits with 77 is reported as skipped.
function(tilewave_tests)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB programs CONFIGURE_DEPENDS test_*.c)
    file(GLOB shared CONFIGURE_DEPENDS *.c)
    list(FILTER shared EXCLUDE REGEX "/test_[^/]*$")
    set(libs ${ARGN} PkgConfig::CMOCKA)
    if(shared)
        add_library(tests_${folder} STATIC ${shared})
        target_link_libraries(tests_${folder} PUBLIC ${libs})
        set(libs tests_${folder})
    endif()
    foreach(source ${programs})
        string(REGEX REPLACE ".*/test_(.*)\\.c$" "\\1" name ${source})
        add_executable(test_${folder}_${name} ${source})
        target_link_libraries(test_${folder}_${name} PRIVATE ${libs})
        add_test(NAME ${folder}.${name} COMMAND test_${folder}_${name})
        set_tests_properties(${folder}.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
    endforeach()
endfunction()
