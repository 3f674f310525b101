cnm_library(device_checks
    SOURCES cuda_operations.cpp network_checks.cpp photo_checks.cpp search_checks.cpp simulated_gpu.cpp training_checks.cpp
    PUBLIC cnm_engine cnm_net cnm_train)
target_compile_definitions(cnm_device_checks PRIVATE CNM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(cuda_operations.cpp PROPERTIES
    COMPILE_DEFINITIONS CNM_LIBTORCH="${CNM_LIBTORCH}" SKIP_PRECOMPILE_HEADERS ON)
cnm_uses_libtorch(cnm_device_checks)

add_executable(cnm-device-check device_check.cpp)
target_link_libraries(cnm-device-check PRIVATE cnm_device_checks)
cnm_enable_warnings(cnm-device-check)

add_executable(cnm-runtime-check runtime_check.cpp)
target_link_libraries(cnm-runtime-check PRIVATE cnm_device_checks ${CMAKE_DL_LIBS})
cnm_enable_warnings(cnm-runtime-check)
