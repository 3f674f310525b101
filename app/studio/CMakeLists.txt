cnm_library(studio MOC
    SOURCES
        caption_service.cpp main_window.cpp model_names.cpp
        compare/compare_page.cpp
        explain/adapter_fitter.cpp explain/cell_catalogue.cpp explain/explain_page.cpp explain/model_panel.cpp
        explain/photo_entry.cpp explain/photo_strip.cpp explain/swap_panel.cpp
        grid/grid_export.cpp grid/grid_page.cpp
        train/run_form.cpp train/run_list.cpp train/sample_captions.cpp train/train_page.cpp train/training_run.cpp
    PUBLIC cnm_photo cnm_run cnm_widgets
    PRIVATE cnm_hub Qt6::Svg)
target_precompile_headers(cnm_studio PRIVATE <QPainter> <QWidget>)

add_executable(cnm-studio main.cpp)
add_dependencies(cnm-studio cnm) # The Train page runs it.
target_link_libraries(cnm-studio PRIVATE cnm_engine_loader cnm_studio)
target_compile_definitions(cnm-studio PRIVATE CNM_VERSION="${PROJECT_VERSION}")
cnm_enable_warnings(cnm-studio)
