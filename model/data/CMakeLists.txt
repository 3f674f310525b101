cnm_library(data SOURCES coco.cpp data_set.cpp own_photos.cpp PUBLIC cnm_text)
