tilewave_library(golden tw_picture)
set_source_files_properties(assets.c PROPERTIES
    COMPILE_DEFINITIONS ASSET_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
    OBJECT_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/report.css;${CMAKE_CURRENT_SOURCE_DIR}/report.js")
