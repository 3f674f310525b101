#pragma once

#include "engine/api/engine.h"
#include "photo/photo.h"

namespace cnm::inline folder {

inline CaptionRequest withPhoto(CaptionRequest request, const std::string& name, const Photo& photo)
{
    request.image = name;
    request.width = photo.originalSize.width();
    request.height = photo.originalSize.height();
    request.pixels = pixelSource(photo);
    return request;
}

} // namespace cnm::inline folder
