tilewave_library(ir tw_base)
