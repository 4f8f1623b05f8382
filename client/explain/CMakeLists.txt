tilewave_library(explain tw_measure)
