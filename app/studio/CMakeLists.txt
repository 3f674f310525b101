cnm_library(studio MOC
    SOURCES
        caption_service.cpp cnm_process.cpp diagnosis_dialog.cpp gpu_offer.cpp main_menus.cpp main_window.cpp
        model_names.cpp models_dialog.cpp preferences.cpp
        compare/compare_page.cpp
        explain/adapter_fitter.cpp explain/before_bar.cpp explain/cell_catalogue.cpp explain/explain_actions.cpp
        explain/explain_page.cpp explain/model_panel.cpp explain/names_panel.cpp explain/photo_entry.cpp
        explain/photo_shelf.cpp explain/photo_strip.cpp explain/regions_panel.cpp explain/side_panel.cpp
        explain/swap_panel.cpp explain/what_if.cpp explain/what_if_panel.cpp
        folder/caption_editor.cpp folder/folder_captioner.cpp folder/folder_model.cpp folder/folder_page.cpp
        folder/folder_saving.cpp folder/patterns_view.cpp folder/thumbnail_grid.cpp
        grid/grid_export.cpp grid/grid_page.cpp
        lesson/lesson_file.cpp lesson/lesson_page.cpp lesson/lesson_slide.cpp lesson/presenter.cpp
        study/rating_view.cpp study/results_view.cpp study/study_form.cpp study/study_page.cpp study/study_tables.cpp
        train/run_form.cpp train/run_list.cpp train/sample_captions.cpp train/train_page.cpp train/training_run.cpp
    PUBLIC cnm_export cnm_folder cnm_hub cnm_widgets)
target_precompile_headers(cnm_studio PRIVATE <QBoxLayout> <QLabel> <QPainter> <QPushButton> <QWidget> <filesystem>)

add_executable(cnm-studio main.cpp)
add_dependencies(cnm-studio cnm) # The Train page runs it.
target_link_libraries(cnm-studio PRIVATE cnm_engine_loader cnm_studio)
target_compile_definitions(cnm-studio PRIVATE CNM_VERSION="${PROJECT_VERSION}")
cnm_enable_warnings(cnm-studio)
