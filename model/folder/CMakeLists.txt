cnm_library(folder
    SOURCES batch.cpp caption_list.cpp journal.cpp photo_folder.cpp scan.cpp sidecars.cpp xmp.cpp
    PUBLIC cnm_data cnm_photo cnm_run
    PRIVATE Qt6::Xml)
