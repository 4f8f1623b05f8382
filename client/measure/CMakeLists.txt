tilewave_library(measure tw_setup tw_json)
