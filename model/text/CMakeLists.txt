cnm_library(text SOURCES object_classes.cpp tagged_text.cpp tagger.cpp tokeniser.cpp vocabulary.cpp PUBLIC cnm_trace)
