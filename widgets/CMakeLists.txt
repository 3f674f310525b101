cnm_library(widgets MOC
    SOURCES
        attention_strip.cpp candidates_view.cpp caption_view.cpp cell_matrix.cpp controller_diagram.cpp curve_chart.cpp
        grid_charts.cpp heat_map_painter.cpp notice_bar.cpp photo_view.cpp playback.cpp region_painter.cpp theme.cpp
        trace_frame.cpp transport_bar.cpp weights_chart.cpp
    PUBLIC cnm_metrics cnm_trace Qt6::Widgets
    PRIVATE QCustomPlotQt6::QCustomPlotQt6)
target_precompile_headers(cnm_widgets PRIVATE <QPainter> <QWidget>)

# QCustomPlot's header uses Qt's keywords.
set_source_files_properties(curve_chart.cpp grid_charts.cpp weights_chart.cpp PROPERTIES
    COMPILE_OPTIONS -UQT_NO_KEYWORDS SKIP_PRECOMPILE_HEADERS ON)
