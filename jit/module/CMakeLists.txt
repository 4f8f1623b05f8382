add_library(tilewave_llvm MODULE module.c exit.c)
target_link_libraries(tilewave_llvm PRIVATE tw_llvm)
target_include_directories(tilewave_llvm SYSTEM PRIVATE ${llvm_includedir})
target_compile_definitions(tilewave_llvm PRIVATE HAS_PRIVATE_LLVM=${has_private_llvm})
target_link_options(tilewave_llvm PRIVATE LINKER:--wrap=__cxa_atexit) # see exit.c
set_target_properties(tilewave_llvm PROPERTIES PRIVATE_LLVM ON HAS_PRIVATE_LLVM ${has_private_llvm})
tilewave_shared_library(tilewave_llvm)
