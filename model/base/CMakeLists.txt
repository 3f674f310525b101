cnm_library(base
    SOURCES
        digest.cpp files.cpp json.cpp json_lines.cpp json_stream.cpp local_memory.cpp output_file.cpp resources.cpp
        safetensors_header.cpp settings.cpp subprocess.cpp table.cpp
    PUBLIC nlohmann_json::nlohmann_json Threads::Threads)
