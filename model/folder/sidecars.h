#pragma once

#include "base/error.h"

#include <map>
#include <vector>

namespace cnm {

enum class SidecarKind : uint8_t { Text, Xmp };

/// Names the caption file beside each photo: photo.v2.txt for photo.v2.jpg. Where two photos differ only in their
/// suffixes, or such a file is there already, it is the photo's whole name, as in a.jpg.txt.
class Sidecars {
public:
    Sidecars() = default;
    /// `photos` must have all photos of each folder, or a clash would go unseen.
    explicit Sidecars(const std::vector<Path>& photos);

    [[nodiscard]] Path of(const Path& photo, SidecarKind kind) const;
    /// A sentence about each clash.
    [[nodiscard]] std::vector<std::string> clashes() const;

private:
    std::map<std::string, std::vector<Path>> m_byStem;
};

/// Empty if there is no such file. Its kind goes by its suffix. Throws FileError.
std::string readSidecar(const Path& file);
void writeSidecar(const Path& file, const std::string& caption);

} // namespace cnm
