cnm_library(progress_printer SOURCES progress_printer.cpp PUBLIC cnm_base)

cnm_library(commands
    SOURCES evaluate.cpp features.cpp main.cpp options.cpp reproduce.cpp score.cpp score_table.cpp tagger.cpp train.cpp
    PUBLIC CLI11::CLI11 cnm_progress_printer cnm_train)
target_compile_definitions(cnm_commands PRIVATE CNM_VERSION="${PROJECT_VERSION}")
# These files only parse arguments, and optimising CLI11 for each of them would triple their build time.
target_compile_options(cnm_commands PUBLIC -O0)
target_precompile_headers(cnm_commands PRIVATE <CLI/CLI.hpp> <nlohmann/json.hpp>)

if(CNM_SERVER)
    add_executable(cnm server.cpp)
else()
    add_executable(cnm caption.cpp desktop.cpp)
    target_link_libraries(cnm PRIVATE cnm_engine cnm_hub cnm_photo)

    # What a server builds, for the tests.
    add_executable(cnm-server EXCLUDE_FROM_ALL server.cpp)
    target_link_libraries(cnm-server PRIVATE cnm_commands)
    cnm_enable_warnings(cnm-server)
endif()
target_link_libraries(cnm PRIVATE cnm_commands)
cnm_enable_warnings(cnm)
