# libheif's CMake package accepts no version but its own.
find_library(HEIF_LIBRARY heif REQUIRED)

cnm_library(photo
    SOURCES container.cpp heif.cpp photo.cpp resizing.cpp
    PUBLIC cnm_base Qt6::Gui
    PRIVATE ${HEIF_LIBRARY} OpenCV::Imgproc)
