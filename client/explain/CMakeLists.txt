tilewave_library(explain tw_setup tw_finding tw_json)
