cnm_library(metrics SOURCES cider.cpp explanation_scores.cpp PUBLIC cnm_text)
