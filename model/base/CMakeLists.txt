cnm_library(base
    SOURCES files.cpp json.cpp resources.cpp settings.cpp
    PUBLIC nlohmann_json::nlohmann_json Threads::Threads)
