# The libraries that every build needs. A server may lack them and offer no way to install any, so they are fetched
# there if they are not found.
find_package(Threads REQUIRED)
if(CNM_DEVICE_CHECK)
    # ./build.sh kit packs these headers for a machine that has none.
    find_path(JSON_INCLUDE_DIR nlohmann/json.hpp HINTS "${PROJECT_SOURCE_DIR}/build-kit" REQUIRED)
    add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)
    target_include_directories(nlohmann_json::nlohmann_json INTERFACE "${JSON_INCLUDE_DIR}")
    return()
endif()
if(NOT CNM_SERVER)
    set(required REQUIRED)
endif()
find_package(nlohmann_json 3.10 QUIET ${required})
find_package(CLI11 2.1 QUIET ${required})
find_package(ZLIB QUIET ${required})

include(FetchContent)

# Only the sources are wanted, so SOURCE_SUBDIR names no folder.
macro(fetch_sources name repository tag)
    FetchContent_Declare(${name} GIT_REPOSITORY "https://github.com/${repository}.git" GIT_TAG ${tag} SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${name})
endmacro()

if(NOT nlohmann_json_FOUND)
    fetch_sources(json nlohmann/json v3.11.2)
    add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)
    target_include_directories(nlohmann_json::nlohmann_json INTERFACE "${json_SOURCE_DIR}/include")
endif()

if(NOT CLI11_FOUND)
    fetch_sources(cli11 CLIUtils/CLI11 v2.1.2)
    add_library(CLI11::CLI11 INTERFACE IMPORTED)
    target_include_directories(CLI11::CLI11 INTERFACE "${cli11_SOURCE_DIR}/include")
endif()

if(NOT ZLIB_FOUND)
    fetch_sources(zlib madler/zlib v1.3.1)
    enable_language(C)
    set(inflating adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c)
    list(TRANSFORM inflating PREPEND "${zlib_SOURCE_DIR}/")
    add_library(inflating STATIC ${inflating})
    target_include_directories(inflating SYSTEM PUBLIC "${zlib_SOURCE_DIR}")
    add_library(ZLIB::ZLIB ALIAS inflating)
endif()
