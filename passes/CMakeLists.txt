tilewave_library(passes tw_ir)
