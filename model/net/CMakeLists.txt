cnm_library(net
    SOURCES
        device.cpp safetensors.cpp workers.cpp
        caption/captioner.cpp caption/captioning.cpp caption/decoder_layer.cpp caption/layers.cpp caption/model.cpp
        caption/region_batch.cpp caption/region_embedding.cpp caption/search.cpp caption/visual_modules.cpp
        caption/word_output.cpp
        vision/backbone.cpp vision/colour_grid.cpp vision/detr.cpp vision/dinov2.cpp vision/frozen_layers.cpp
        vision/region_proposal.cpp vision/resnet.cpp vision/roi_pooling.cpp vision/uniform_areas.cpp
    PUBLIC cnm_text LibTorch::LibTorch
    PRIVATE ${CMAKE_DL_LIBS})
cnm_uses_libtorch(cnm_net)
