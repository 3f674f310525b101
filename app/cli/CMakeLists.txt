cnm_library(progress_printer SOURCES progress_printer.cpp PUBLIC cnm_base)

cnm_library(commands SOURCES edit_options.cpp main.cpp options.cpp score.cpp score_table.cpp
    PUBLIC CLI11::CLI11 cnm_catalogue cnm_data cnm_metrics cnm_progress_printer)
target_compile_definitions(cnm_commands PUBLIC CNM_VERSION="${PROJECT_VERSION}")
# Not -O0, though these files only parse arguments: the linker would use their copies of the standard containers.
target_compile_options(cnm_commands PUBLIC $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_precompile_headers(cnm_commands PRIVATE <CLI/CLI.hpp> <nlohmann/json.hpp>)

cnm_library(training_commands
    SOURCES doctor.cpp doctor_facts.cpp evaluate.cpp features.cpp fit.cpp gpu.cpp grid.cpp grid_report.cpp patterns.cpp
        reproduce.cpp tagger.cpp train.cpp
    PUBLIC cnm_commands cnm_engine cnm_train)
target_precompile_headers(cnm_training_commands PRIVATE <CLI/CLI.hpp> <nlohmann/json.hpp>)

add_executable(cnm-score score_only.cpp)
target_link_libraries(cnm-score PRIVATE cnm_commands)
cnm_enable_warnings(cnm-score)

if(CNM_SERVER)
    add_executable(cnm score_shortcut.cpp server.cpp)
else()
    add_executable(cnm calibrate.cpp caption.cpp caption_run.cpp captioning.cpp desktop.cpp figure.cpp
        lexicon.cpp score_shortcut.cpp study.cpp study_create.cpp)
    target_link_libraries(cnm PRIVATE cnm_export cnm_folder cnm_hub)
    target_precompile_headers(cnm PRIVATE <CLI/CLI.hpp> <nlohmann/json.hpp> <QImage>)
    set_target_properties(cnm PROPERTIES UNITY_BUILD ${CNM_UNITY_BUILD})
    set_source_files_properties(score_shortcut.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

    # What a server builds, for the tests.
    add_executable(cnm-server EXCLUDE_FROM_ALL server.cpp)
    target_link_libraries(cnm-server PRIVATE cnm_training_commands)
    cnm_enable_warnings(cnm-server)
endif()
target_link_libraries(cnm PRIVATE cnm_training_commands)
add_dependencies(cnm cnm-score)
cnm_enable_warnings(cnm)
