tilewave_library(raster tw_jit tw_finding)

# These are built for four lanes with the rest, and again for eight with AVX2. See simd/lanes.h.
file(GLOB simd_sources CONFIGURE_DEPENDS */*_simd.c)
set_source_files_properties(${simd_sources} PROPERTIES COMPILE_OPTIONS "-fwrapv;-ftree-vectorize")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_library(tw_raster_avx2 OBJECT ${simd_sources})
    target_compile_definitions(tw_raster_avx2 PRIVATE RASTER_LANES=8)
    target_compile_options(tw_raster_avx2 PRIVATE -mavx2)
    target_sources(tw_raster PRIVATE $<TARGET_OBJECTS:tw_raster_avx2>)
endif()
