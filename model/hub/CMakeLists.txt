cnm_library(hub
    SOURCES catalogue.cpp download.cpp hub_settings.cpp weights_store.cpp
    PUBLIC cnm_base Qt6::Core
    PRIVATE Qt6::Network)
