cnm_library(text
    SOURCES
        foreign_text.cpp object_classes.cpp photo_names.cpp tagged_text.cpp tagger.cpp tokeniser.cpp unicode.cpp
        vocabulary.cpp
    PUBLIC cnm_trace
    PRIVATE utf8proc::utf8proc)
