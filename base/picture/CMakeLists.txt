# Archives come first, so that one build runs on any distribution. Debian and Ubuntu even give libjpeg different sonames.
find_library(LIBJPEG NAMES libjpeg.a jpeg REQUIRED)
find_library(LIBPNG NAMES libpng16.a png16 REQUIRED)
find_library(LIBZ NAMES libz.a z REQUIRED)
find_library(LIBSTB NAMES libstb.a stb REQUIRED)
tilewave_library(picture tw_base ${LIBPNG} ${LIBZ} ${LIBJPEG} ${LIBSTB})

# Only the headers of WebP and OpenEXR are needed here. The libraries are loaded at run time, where they are installed.
foreach(header jpeglib.h png.h stb/stb_image.h webp/decode.h OpenEXR/openexr.h)
    string(MAKE_C_IDENTIFIER FOLDER_OF_${header} folder)
    find_path(${folder} ${header} REQUIRED)
    target_include_directories(tw_picture SYSTEM PUBLIC ${${folder}})
endforeach()
target_include_directories(tw_picture SYSTEM PRIVATE ${FOLDER_OF_OpenEXR_openexr_h}/OpenEXR)

# OpenEXR's structs change between versions, so only the version of the headers may be loaded.
find_library(LIBOPENEXR_CORE OpenEXRCore REQUIRED)
file(REAL_PATH ${LIBOPENEXR_CORE} exr_file)
string(REGEX MATCH "libOpenEXRCore[^/]*\\.so\\.[0-9]+" exr_soname ${exr_file})
set_source_files_properties(exr.c PROPERTIES COMPILE_DEFINITIONS EXR_SONAME="${exr_soname}")
