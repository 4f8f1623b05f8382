tilewave_shaders(workload_shaders workload)
add_library(tw_workloads OBJECT workloads.c)
