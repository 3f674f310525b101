cnm_library(run SOURCES paper_tables.cpp recipe.cpp run_lock.cpp run_plan.cpp run_progress.cpp PUBLIC cnm_trace)
