cmake_minimum_required(VERSION 3.22)
project(CnmStudio VERSION 0.1.0 LANGUAGES CXX)

# On by default with the compiler that CI uses. Another one's new warnings should not stop a user's build.
string(REGEX MATCH "^GNU12\\." is_ci_compiler "${CMAKE_CXX_COMPILER_ID}${CMAKE_CXX_COMPILER_VERSION}")
if(is_ci_compiler OR DEFINED ENV{CI})
    set(strict_by_default ON)
endif()
option(CNM_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" ${strict_by_default})
option(BUILD_TESTING "Build the tests and the benchmark" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

# Qt's "slots" macro collides with LibTorch's headers.
add_compile_definitions(QT_NO_KEYWORDS)

include(cmake/Targets.cmake)
include(cmake/LibTorch.cmake)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Gui Network PrintSupport Test Widgets)
find_package(QCustomPlotQt6 REQUIRED)
include(cmake/OpenCV.cmake)

# The programs find their resources in ../share/cnm-studio, in the build folder as in an installation.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/resources" "${PROJECT_BINARY_DIR}/share/cnm-studio" SYMBOLIC)

add_subdirectory(model)
add_subdirectory(widgets)
add_subdirectory(app)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
