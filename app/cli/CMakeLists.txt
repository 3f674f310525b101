cnm_library(progress_printer SOURCES progress_printer.cpp PUBLIC cnm_base)

# What a server has too.
cnm_library(commands
    SOURCES
        doctor.cpp doctor_facts.cpp edit_options.cpp evaluate.cpp features.cpp fit.cpp gpu.cpp grid.cpp grid_report.cpp
        main.cpp options.cpp patterns.cpp reproduce.cpp score.cpp score_table.cpp tagger.cpp train.cpp
    PUBLIC CLI11::CLI11 cnm_engine cnm_progress_printer cnm_train)
target_compile_definitions(cnm_commands PRIVATE CNM_VERSION="${PROJECT_VERSION}")
# Not -O0, though these files only parse arguments: the linker would use their copies of the standard containers.
target_compile_options(cnm_commands PUBLIC $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_precompile_headers(cnm_commands PRIVATE <CLI/CLI.hpp> <nlohmann/json.hpp>)

if(CNM_SERVER)
    add_executable(cnm server.cpp)
else()
    add_executable(cnm calibrate.cpp caption.cpp caption_run.cpp captioning.cpp desktop.cpp figure.cpp
        lexicon.cpp study.cpp study_create.cpp)
    target_link_libraries(cnm PRIVATE cnm_export cnm_folder cnm_hub)
    target_precompile_headers(cnm PRIVATE <CLI/CLI.hpp> <nlohmann/json.hpp> <QImage>)
    set_target_properties(cnm PROPERTIES UNITY_BUILD ${CNM_UNITY_BUILD})

    # What a server builds, for the tests.
    add_executable(cnm-server EXCLUDE_FROM_ALL server.cpp)
    target_link_libraries(cnm-server PRIVATE cnm_commands)
    cnm_enable_warnings(cnm-server)
endif()
target_link_libraries(cnm PRIVATE cnm_commands)
cnm_enable_warnings(cnm)
