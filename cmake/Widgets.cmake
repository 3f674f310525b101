# The painters need no widgets, so the command line draws with them too.
cnm_library(widgets/painters USES base trace text PUBLIC Qt6::Gui)
cnm_library(widgets/access PUBLIC Qt6::Widgets)
cnm_library(widgets/controls MOC USES base trace widgets/painters widgets/access PUBLIC Qt6::Widgets)
cnm_library(widgets/trace MOC USES trace text metrics widgets/painters widgets/access PUBLIC Qt6::Widgets)
cnm_library(widgets/charts MOC USES base spec metrics widgets/painters PUBLIC Qt6::Widgets PRIVATE QCustomPlotQt6::QCustomPlotQt6)
target_compile_options(cnm_widgets_charts PRIVATE -UQT_NO_KEYWORDS) # QCustomPlot's header uses Qt's keywords.
