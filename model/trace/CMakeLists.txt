cnm_library(trace
    SOURCES beam_tree.cpp differing_words.cpp edits.cpp module.cpp trace.cpp trace_json.cpp trace_reader.cpp
    PUBLIC cnm_base)
