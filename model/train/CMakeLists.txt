cnm_library(train
    SOURCES
        batch.cpp borrowing.cpp checkpoint.cpp coco.cpp evaluator.cpp feature_cache.cpp feature_extraction.cpp
        losses.cpp optimiser.cpp recipe.cpp self_critic.cpp trainer.cpp training_set.cpp
    PUBLIC cnm_metrics
    PRIVATE cnm_net)
cnm_uses_libtorch(cnm_train)
