find_package(GIF 5 REQUIRED)
find_library(IMAGEQUANT_LIBRARY imagequant REQUIRED)

cnm_library(export
    SOURCES
        animation.cpp figure_files.cpp gif_writer.cpp html_replay.cpp saved_trace.cpp study_export.cpp
        trace_export.cpp
    PUBLIC cnm_painters cnm_study
    PRIVATE GIF::GIF "${IMAGEQUANT_LIBRARY}" Qt6::Svg)
target_precompile_headers(cnm_export REUSE_FROM cnm_painters)
