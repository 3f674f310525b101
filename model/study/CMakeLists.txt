cnm_library(study
    SOURCES
        answers_file.cpp assignment.cpp caption_source.cpp creation.cpp design.cpp photo_places.cpp simulation.cpp
        store.cpp study_votes.cpp votes.cpp
        report/methods.cpp report/report.cpp report/report_json.cpp report/report_tables.cpp
        stats/agreement.cpp stats/clustered.cpp stats/power.cpp stats/ranking.cpp
    PUBLIC cnm_data cnm_metrics cnm_photo cnm_run
    PRIVATE Eigen3::Eigen Qt6::Sql)
target_precompile_headers(cnm_study PRIVATE <QString> <filesystem> <nlohmann/json.hpp> <random>)
