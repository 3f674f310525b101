cnm_library(train
    SOURCES
        adapter_fitting.cpp adapter_trial.cpp attention_targets.cpp batch.cpp borrowing.cpp calibration_run.cpp
        caption_row.cpp checkpoint.cpp cross_entropy.cpp deletion_check.cpp evaluation.cpp evaluator.cpp feature_cache.cpp
        feature_extraction.cpp grid_run.cpp lexicon_run.cpp live_backbone.cpp losses.cpp optimiser.cpp
        photo_batches.cpp plateau.cpp reproduction.cpp reward.cpp ridge.cpp run_watcher.cpp samples.cpp schedule.cpp self_critic.cpp
        staged_photos.cpp starting_model.cpp trainer.cpp training_set.cpp training_step.cpp
    PUBLIC cnm_data cnm_metrics cnm_run
    PRIVATE cnm_net)
if(NOT CNM_DEVICE_CHECK)
    target_sources(cnm_train PRIVATE
        import/array_folder.cpp import/bottom_up_tsv.cpp import/feature_import.cpp import/npy.cpp)
    target_link_libraries(cnm_train PRIVATE ZLIB::ZLIB)
endif()
cnm_uses_libtorch(cnm_train)
