# Imports LibTorch as LibTorch::LibTorch from CNM_LIBTORCH: a LibTorch download, the torch folder of a PyTorch
# install, or a conda prefix.
#
# find_package(Torch) is avoided because it needs a CUDA toolkit and links libtorch.so, which loads all of CUDA.
# The CUDA back end is opened at run time instead (model/tensor/cuda.cpp), so one build serves CPU and GPU.

set(cache_home "$ENV{XDG_CACHE_HOME}")
if(NOT cache_home)
    set(cache_home "$ENV{HOME}/.cache")
endif()
set(CNM_LIBTORCH "${cache_home}/cnm-studio/libtorch-2.10.0/torch" CACHE PATH "LibTorch folder, holding include/ and lib/")

if(NOT EXISTS "${CNM_LIBTORCH}/lib/libtorch_cpu.so" OR NOT EXISTS "${CNM_LIBTORCH}/include/ATen/ATen.h")
    message(FATAL_ERROR "There is no LibTorch in ${CNM_LIBTORCH}. Run ./build.sh, or pass -DCNM_LIBTORCH=FOLDER.")
endif()

# The list beside the programs tells them that the GPU runtime of these wheels fits their LibTorch.
set(wheel_list "${PROJECT_SOURCE_DIR}/scripts/libtorch-wheels.txt")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${wheel_list}")
file(READ "${wheel_list}" wheels)
string(REGEX MATCH "torch-[^ /]+\\.whl" torch_wheel "${wheels}")
if(EXISTS "${CNM_LIBTORCH}/../built-on/${torch_wheel}")
    configure_file("${wheel_list}" "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libtorch-wheels.txt" COPYONLY)
else()
    file(REMOVE "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libtorch-wheels.txt")
endif()

add_library(LibTorch::LibTorch INTERFACE IMPORTED)
target_include_directories(LibTorch::LibTorch INTERFACE "${CNM_LIBTORCH}/include")
target_link_libraries(LibTorch::LibTorch INTERFACE
    "${CNM_LIBTORCH}/lib/libtorch_cpu.so" "${CNM_LIBTORCH}/lib/libc10.so")
