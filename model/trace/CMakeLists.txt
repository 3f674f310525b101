cnm_library(trace SOURCES differing_words.cpp edits.cpp module.cpp trace.cpp trace_json.cpp PUBLIC cnm_base)
