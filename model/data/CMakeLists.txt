cnm_library(data
    SOURCES author_notes.cpp authorship.cpp caption_table.cpp coco.cpp data_set.cpp own_photos.cpp sidecars.cpp
    PUBLIC cnm_text)
if(EXIV2_LIBRARY)
    target_sources(cnm_data PRIVATE photo_metadata.cpp)
    target_link_libraries(cnm_data PRIVATE "${EXIV2_LIBRARY}")
else()
    target_sources(cnm_data PRIVATE photo_metadata_absent.cpp)
endif()
