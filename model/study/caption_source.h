#pragma once

#include "data/own_photos.h"

namespace cnm {

/// Anyone's captions: COCO results or annotations, a CSV file, or a folder of .txt files.
class CaptionSource {
public:
    explicit CaptionSource(const Path& path);

    /// For a photo's path within its folder. It is looked up by that path, by its file name, by either without the
    /// suffix, and by the number that the name ends in. Empty if there are none.
    [[nodiscard]] std::vector<std::string> of(const std::string& photo) const;

    /// Each image's captions, once.
    [[nodiscard]] std::vector<std::vector<std::string>> all() const;

private:
    CaptionsByName m_captions;
    std::map<std::string, std::string> m_keyOfFileName;
};

} // namespace cnm
