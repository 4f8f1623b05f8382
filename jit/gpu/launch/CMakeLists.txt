tilewave_library(launch tw_base ${CMAKE_DL_LIBS})
