cnm_library(net
    SOURCES
        cuda.cpp device.cpp one_dnn.cpp processor.cpp safetensors.cpp workers.cpp
        caption/attention/adaptive.cpp caption/attention/additive.cpp caption/attention/aoa.cpp
        caption/attention/attend.cpp caption/attention/network.cpp caption/attention/soft.cpp
        caption/attention/spatial.cpp
        caption/ablation.cpp caption/beam.cpp caption/captioner.cpp caption/captioning.cpp caption/cpu_loops.cpp
        caption/decoder_layer.cpp caption/dictionary.cpp caption/edited_decoder.cpp caption/grid_decoder.cpp
        caption/hypotheses.cpp caption/layers.cpp caption/lstm.cpp caption/model.cpp caption/name_copier.cpp
        caption/pair_geometry.cpp caption/reduced_products.cpp caption/region_batch.cpp caption/region_embedding.cpp
        caption/search.cpp caption/search_record.cpp caption/search_request.cpp caption/search_rules.cpp
        caption/sequence_linear.cpp caption/visual_modules.cpp caption/word_output.cpp
        naming/lexicon.cpp naming/name_matches.cpp naming/name_offers.cpp naming/region_names.cpp
        naming/text_vectors.cpp
        vision/adapter.cpp vision/backbone.cpp vision/calibration.cpp vision/colour_grid.cpp vision/densenet.cpp
        vision/detr.cpp vision/dinov2.cpp vision/erasure.cpp vision/frozen_layers.cpp vision/inception.cpp
        vision/int8_layers.cpp vision/int8_loops.cpp vision/photo_encoder.cpp vision/region_proposal.cpp
        vision/regnet.cpp vision/resnet.cpp vision/roi_pooling.cpp vision/siglip.cpp vision/uniform_areas.cpp
    PUBLIC cnm_catalogue cnm_gpu cnm_text LibTorch::LibTorch
    PRIVATE ${CMAKE_DL_LIBS} gomp)
cnm_uses_libtorch(cnm_net)

if(CNM_SERVER)
    target_sources(cnm_net PRIVATE naming/word_pieces_absent.cpp)
else()
    find_library(SENTENCEPIECE_LIBRARY sentencepiece REQUIRED)
    target_sources(cnm_net PRIVATE naming/word_pieces.cpp)
    target_link_libraries(cnm_net PRIVATE "${SENTENCEPIECE_LIBRARY}")
endif()

# Without OpenMP, at::parallel_for quietly runs on one thread.
set_source_files_properties(workers.cpp PROPERTIES COMPILE_OPTIONS -fopenmp SKIP_PRECOMPILE_HEADERS ON)
# These do their own arithmetic.
set_source_files_properties(vision/colour_grid.cpp vision/uniform_areas.cpp PROPERTIES
    COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3> SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(caption/cpu_loops.cpp vision/int8_loops.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-ffast-math;-fopenmp-simd" SKIP_PRECOMPILE_HEADERS ON)
