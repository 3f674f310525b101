cnm_library(metrics
    SOURCES
        bleu.cpp bootstrap.cpp caption_patterns.cpp caption_report.cpp caption_scores.cpp cider.cpp deletion.cpp
        explanation_scores.cpp faithfulness.cpp ngrams.cpp official_jars.cpp results_file.cpp rouge.cpp word_scores.cpp
        grid/grid_analysis.cpp grid/grid_report.cpp grid/grid_results.cpp grid/grid_table.cpp
    PUBLIC cnm_stats cnm_text)
