cnm_library(photo SOURCES container.cpp photo.cpp PUBLIC cnm_base Qt6::Gui PRIVATE OpenCV::Imgproc)
