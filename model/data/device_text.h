#pragma once

#include <string>

namespace cnm::inline data {

/// What a photo's metadata says of the camera and the program that made it.
struct PhotoOrigin {
    std::string names;           ///< The make, the model and the software.
    std::string exifDescription; ///< The field that devices fill. Photo managers copy it to the others.
};

/// Whether a description is a device's or an app's: data, its own name, its credit, or a lone word in EXIF.
bool isDeviceText(const std::string& text, const PhotoOrigin& origin);

} // namespace cnm::inline data
