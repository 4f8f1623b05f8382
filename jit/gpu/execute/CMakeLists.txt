# The driver loads this for TILEWAVE_TARGET, so that no other run pays for LLVM's GPU back end.
add_library(tilewave_gpu MODULE executor.c graphics.c)
target_link_libraries(tilewave_gpu PRIVATE tw_gpu)
target_include_directories(tilewave_gpu SYSTEM PRIVATE ${llvm_includedir})
set_target_properties(tilewave_gpu PROPERTIES PRIVATE_LLVM ON)
tilewave_shared_library(tilewave_gpu)
