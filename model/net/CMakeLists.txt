cnm_library(net
    SOURCES
        device.cpp one_dnn.cpp processor.cpp safetensors.cpp workers.cpp
        caption/attention/adaptive.cpp caption/attention/additive.cpp caption/attention/aoa.cpp
        caption/attention/attend.cpp caption/attention/network.cpp caption/attention/soft.cpp
        caption/attention/spatial.cpp
        caption/ablation.cpp caption/beam.cpp caption/captioner.cpp caption/captioning.cpp caption/cpu_loops.cpp
        caption/decoder_layer.cpp caption/device_search.cpp caption/edited_decoder.cpp caption/search_record.cpp
        caption/dictionary.cpp caption/grid_decoder.cpp caption/layers.cpp caption/lstm.cpp caption/model.cpp
        caption/region_batch.cpp caption/region_embedding.cpp caption/search.cpp caption/sequence_linear.cpp
        caption/visual_modules.cpp caption/word_output.cpp
        vision/adapter.cpp vision/backbone.cpp vision/colour_grid.cpp vision/densenet.cpp vision/detr.cpp
        vision/calibration.cpp vision/int8_layers.cpp vision/int8_loops.cpp
        vision/dinov2.cpp vision/frozen_layers.cpp vision/inception.cpp vision/region_proposal.cpp vision/regnet.cpp
        vision/resnet.cpp vision/roi_pooling.cpp vision/siglip.cpp vision/uniform_areas.cpp
    PUBLIC cnm_catalogue cnm_text LibTorch::LibTorch
    PRIVATE ${CMAKE_DL_LIBS})
cnm_uses_libtorch(cnm_net)

# These do their own arithmetic.
set_source_files_properties(caption/beam.cpp caption/search.cpp vision/colour_grid.cpp PROPERTIES
    COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O2> SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(caption/cpu_loops.cpp vision/int8_loops.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-ffast-math;-fopenmp-simd" SKIP_PRECOMPILE_HEADERS ON)
