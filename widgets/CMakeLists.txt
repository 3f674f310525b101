# These need no widgets, so the command line draws with them too.
cnm_library(painters
    SOURCES
        caption_painter.cpp equations.cpp figure_painter.cpp heat_map_painter.cpp link_arc.cpp narration.cpp
        overlay_layout.cpp pie_painter.cpp region_painter.cpp theme.cpp trace_frame.cpp
    PUBLIC cnm_text Qt6::Gui)
target_precompile_headers(cnm_painters PRIVATE <QPainter>)

cnm_library(widgets MOC
    SOURCES
        attention_strip.cpp beam_view.cpp box_drawer.cpp candidates_view.cpp caption_view.cpp cell_matrix.cpp
        choice_view.cpp controller_diagram.cpp curve_chart.cpp faithfulness_view.cpp grid_charts.cpp layers_view.cpp
        layout_composer.cpp names_view.cpp notice_bar.cpp photo_view.cpp playback.cpp relation_views.cpp
        transport_bar.cpp weights_chart.cpp
    PUBLIC cnm_metrics cnm_painters Qt6::Widgets
    PRIVATE QCustomPlotQt6::QCustomPlotQt6)
target_precompile_headers(cnm_widgets PRIVATE <QPainter> <QWidget>)

# QCustomPlot's header uses Qt's keywords.
set_source_files_properties(curve_chart.cpp grid_charts.cpp weights_chart.cpp PROPERTIES
    COMPILE_OPTIONS -UQT_NO_KEYWORDS SKIP_PRECOMPILE_HEADERS ON)
