cnm_library(gpu SOURCES cuda_libraries.cpp driver.cpp obstacle.cpp runtime.cpp PUBLIC cnm_base PRIVATE ${CMAKE_DL_LIBS})
