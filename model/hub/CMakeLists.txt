cnm_library(catalogue SOURCES catalogue.cpp PUBLIC cnm_base)

if(NOT CNM_SERVER)
    find_library(ZIP_LIBRARY zip REQUIRED)
    cnm_library(hub
        SOURCES download.cpp download_lock.cpp hub_settings.cpp runtime_installer.cpp weights_part.cpp weights_store.cpp
        PUBLIC cnm_catalogue cnm_gpu Qt6::Core
        PRIVATE Qt6::Network "${ZIP_LIBRARY}")
endif()
