add_library(cnm_device STATIC
    cuda_operations.cpp network_checks.cpp photo_checks.cpp search_checks.cpp simulated_gpu.cpp training_checks.cpp)
target_include_directories(cnm_device PUBLIC ..)
target_link_libraries(cnm_device PUBLIC cnm_engine_pipeline cnm_train LibTorch::LibTorch)
target_compile_definitions(cnm_device PRIVATE CNM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(cnm_device PRIVATE -O1)
target_precompile_headers(cnm_device REUSE_FROM cnm_tensor)
set_target_properties(cnm_device PROPERTIES UNITY_BUILD ${CNM_UNITY_BUILD})
cnm_enable_warnings(cnm_device)
set_source_files_properties(cuda_operations.cpp PROPERTIES
    COMPILE_DEFINITIONS CNM_LIBTORCH="${CNM_LIBTORCH}" SKIP_PRECOMPILE_HEADERS ON)


add_executable(cnm-device-check device_check.cpp)
target_link_libraries(cnm-device-check PRIVATE cnm_device)
cnm_enable_warnings(cnm-device-check)

add_executable(cnm-runtime-check runtime_check.cpp)
target_link_libraries(cnm-runtime-check PRIVATE cnm_device ${CMAKE_DL_LIBS})
cnm_enable_warnings(cnm-runtime-check)
