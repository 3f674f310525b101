cnm_library(device_checks SOURCES network_checks.cpp search_checks.cpp simulated_gpu.cpp training_checks.cpp
    PUBLIC cnm_engine cnm_net cnm_train)
target_compile_definitions(cnm_device_checks PRIVATE CNM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
cnm_uses_libtorch(cnm_device_checks)

add_executable(cnm-device-check device_check.cpp)
target_link_libraries(cnm-device-check PRIVATE cnm_device_checks)
cnm_enable_warnings(cnm-device-check)
