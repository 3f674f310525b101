cnm_library(run
    SOURCES cells.cpp paper_tables.cpp recipe.cpp run_lock.cpp run_plan.cpp run_progress.cpp
    PUBLIC cnm_catalogue cnm_trace)
