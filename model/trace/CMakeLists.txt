cnm_library(trace SOURCES edits.cpp module.cpp trace.cpp trace_json.cpp PUBLIC cnm_base)
