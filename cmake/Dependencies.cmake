# The libraries that every build needs. A server may lack them and offer no way to install any, so they are fetched
# there if they are not found.
find_package(Threads REQUIRED)

# ./build.sh kit packs this one and the JSON library, for a machine that has neither.
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h HINTS "${PROJECT_SOURCE_DIR}/build-kit")
find_library(UTF8PROC_LIBRARY utf8proc HINTS "${PROJECT_SOURCE_DIR}/build-kit")
if(UTF8PROC_INCLUDE_DIR AND UTF8PROC_LIBRARY)
    add_library(utf8proc::utf8proc INTERFACE IMPORTED)
    target_include_directories(utf8proc::utf8proc INTERFACE "${UTF8PROC_INCLUDE_DIR}")
    target_link_libraries(utf8proc::utf8proc INTERFACE "${UTF8PROC_LIBRARY}")
elseif(CNM_DEVICE_CHECK OR NOT CNM_SERVER)
    message(FATAL_ERROR "utf8proc is missing. Install libutf8proc-dev.")
endif()

if(CNM_DEVICE_CHECK)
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
# A server may do without Exiv2, and then reads no captions from XMP or from inside photos.
find_library(EXIV2_LIBRARY exiv2 ${required})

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

if(NOT TARGET utf8proc::utf8proc)
    fetch_sources(utf8proc JuliaStrings/utf8proc v2.8.0)
    enable_language(C)
    add_library(utf8proc STATIC "${utf8proc_SOURCE_DIR}/utf8proc.c")
    target_include_directories(utf8proc SYSTEM PUBLIC "${utf8proc_SOURCE_DIR}")
    add_library(utf8proc::utf8proc ALIAS utf8proc)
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
