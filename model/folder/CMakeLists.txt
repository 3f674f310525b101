cnm_library(folder
    SOURCES batch.cpp caption_list.cpp journal.cpp list_file.cpp moved_photos.cpp photo_folder.cpp scan.cpp
    PUBLIC cnm_data cnm_photo cnm_run)
