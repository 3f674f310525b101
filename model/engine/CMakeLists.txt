cnm_library(engine SOURCES device_trials.cpp engine.cpp own_lexicon.cpp pipeline.cpp PUBLIC cnm_gpu cnm_run PRIVATE cnm_net)
cnm_uses_libtorch(cnm_engine)

if(CNM_SERVER)
    return()
endif()

# The same engine as a library that the window opens at run time, and the code that opens it.
add_library(cnm-engine MODULE engine_entry.cpp)
target_link_libraries(cnm-engine PRIVATE cnm_engine)
cnm_enable_warnings(cnm-engine)

cnm_library(engine_loader SOURCES engine_library.cpp PUBLIC cnm_run PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(cnm_engine_loader cnm-engine)
# Under deep binding, a program must not hold its own copies of variables such as std::cerr, which -fPIE allows.
target_compile_options(cnm_engine_loader INTERFACE -fPIC)
