# Debian's per-module OpenCV packages have no OpenCVConfig.cmake, and the package that has it loads 139 libraries.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc REQUIRED)

add_library(OpenCV::Imgproc INTERFACE IMPORTED)
target_include_directories(OpenCV::Imgproc INTERFACE "${OPENCV_INCLUDE_DIR}")
target_link_libraries(OpenCV::Imgproc INTERFACE "${OPENCV_IMGPROC_LIBRARY}" "${OPENCV_CORE_LIBRARY}")
