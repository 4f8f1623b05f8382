tilewave_shaders(workload_shaders workload)
add_library(tw_workloads OBJECT workloads.c)
# The builders share one signature.
target_compile_options(tw_workloads PRIVATE -Wno-unused-parameter)
