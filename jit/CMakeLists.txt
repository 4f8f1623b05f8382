find_program(LLVM_CONFIG NAMES llvm-config-19 llvm-config-22 llvm-config-21 llvm-config-20 llvm-config REQUIRED)
foreach(query includedir libdir libs)
    execute_process(COMMAND ${LLVM_CONFIG} --link-shared --${query} OUTPUT_VARIABLE llvm_${query}
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# A target with the property PRIVATE_LLVM gets its own copy of the parts that it uses, if LLVM's archives
# are installed. Such a program starts sooner and is 25 MB smaller in memory, but takes longer to link.
execute_process(COMMAND ${LLVM_CONFIG} --link-static --libs native amdgpu nvptx orcjit passes
                OUTPUT_VARIABLE llvm_archives RESULT_VARIABLE llvm_lacks_archives OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_library(LIBZSTD NAMES libzstd.a zstd)
set(has_private_llvm 0)
if(NOT llvm_lacks_archives AND LIBZSTD)
    set(has_private_llvm 1)
    set(llvm_archives "${llvm_archives} ${LIBZSTD} ${LIBZ} ${CXX_RUNTIME} -lm")
    set(llvm_libs "$<IF:$<BOOL:$<TARGET_PROPERTY:PRIVATE_LLVM>>,${llvm_archives},${llvm_libs}>")
endif()

# A program that links tw_jit must also link tw_llvm, or have a jit_open_backend of its own.
file(GLOB sources CONFIGURE_DEPENDS tiers/*.c wide/*.c wide/run/*.c)
add_library(tw_jit STATIC ${sources})
target_link_libraries(tw_jit PUBLIC tw_passes)

file(GLOB sources CONFIGURE_DEPENDS lower/*.c)
add_library(tw_lower STATIC ${sources})
target_link_libraries(tw_lower PUBLIC tw_passes ${llvm_libs})
target_link_directories(tw_lower PUBLIC ${llvm_libdir})
target_include_directories(tw_lower SYSTEM PRIVATE ${llvm_includedir})

file(GLOB sources CONFIGURE_DEPENDS cpu/*.c cpu/tune/*.c)
add_library(tw_llvm STATIC ${sources})
target_link_libraries(tw_llvm PUBLIC tw_lower)
target_include_directories(tw_llvm SYSTEM PRIVATE ${llvm_includedir})
target_link_options(tw_llvm INTERFACE LINKER:--undefined=jit_open_backend) # wherever tw_jit comes in the link

# The wide interpreter's handlers reach each other by tail calls, which need optimization and no instrumentation.
# They and some routines are built for four lanes with the rest, and again for each wider instruction set.
file(GLOB handlers wide/run/*_simd.c)
set_source_files_properties(${handlers} PROPERTIES COMPILE_OPTIONS "-O2;-g0;-fno-sanitize=all;-fomit-frame-pointer")
# Shaders may race with each other, as they do in compiled code, which ThreadSanitizer cannot see either.
set_source_files_properties(wide/run/memory.c PROPERTIES COMPILE_OPTIONS "-fno-sanitize=thread")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(options_8 -mavx2 -mfma -mf16c)
    set(options_16 ${options_8} -mavx512f -mavx512vl -mavx512bw -mavx512dq)
    foreach(lanes 8 16)
        add_library(tw_wide_${lanes} OBJECT ${handlers})
        target_compile_definitions(tw_wide_${lanes} PRIVATE WIDE_LANES=${lanes})
        target_compile_options(tw_wide_${lanes} PRIVATE ${options_${lanes}})
        target_sources(tw_jit PRIVATE $<TARGET_OBJECTS:tw_wide_${lanes}>)
    endforeach()
endif()

add_subdirectory(gpu)
add_subdirectory(module)
