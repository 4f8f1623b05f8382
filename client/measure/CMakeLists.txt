tilewave_library(measure tw_setup tw_finding tw_json)
