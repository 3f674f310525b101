cnm_library(text
    SOURCES
        english.cpp foreign_text.cpp name_list.cpp object_classes.cpp photo_names.cpp photo_vocabulary.cpp
        tagged_text.cpp tagger.cpp tokeniser.cpp unicode.cpp vocabulary.cpp word_roles.cpp
    PUBLIC cnm_trace
    PRIVATE utf8proc::utf8proc)
