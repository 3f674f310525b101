cnm_library(metrics
    SOURCES bleu.cpp caption_scores.cpp cider.cpp explanation_scores.cpp ngrams.cpp results_file.cpp rouge.cpp
    PUBLIC cnm_text)
