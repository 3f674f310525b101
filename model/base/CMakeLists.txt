cnm_library(base
    SOURCES files.cpp json.cpp json_stream.cpp resources.cpp safetensors_header.cpp settings.cpp subprocess.cpp table.cpp
    PUBLIC nlohmann_json::nlohmann_json Threads::Threads)
