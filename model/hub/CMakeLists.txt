cnm_library(catalogue SOURCES catalogue.cpp PUBLIC cnm_base)

if(NOT CNM_SERVER)
    cnm_library(hub
        SOURCES download.cpp hub_settings.cpp weights_part.cpp weights_store.cpp
        PUBLIC cnm_catalogue Qt6::Core
        PRIVATE Qt6::Network)
endif()
