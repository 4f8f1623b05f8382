tilewave_library(finding tw_base jansson)
