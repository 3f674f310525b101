#pragma once

#include "base/error.h"
#include "trace/trace.h"

#include <map>

namespace cnm {

/// What a model made of one photo, without the trace's weights.
struct ModelCaption {
    std::string text;
    float confidence = 0; ///< The geometric mean of the words' probabilities.
    std::vector<std::string> tags;
    std::vector<Module> layout;
    std::vector<std::string> objects;
    std::vector<std::string> alternatives; ///< The beam's captions, best first.

    static ModelCaption of(const Trace& trace);
    bool operator==(const ModelCaption&) const = default;
};

struct PhotoRecord {
    std::string name;
    std::string version; ///< Of the photo's file when the model saw it.
    ModelCaption model;
    std::optional<std::string> corrected; ///< By a person. No model replaces it.
    std::array<std::string, 2> sidecars;  ///< By kind: what we last wrote there, or read.
    std::array<bool, 2> wroteSidecar{};
    std::string failure; ///< It is not stored, so the next run tries again.

    [[nodiscard]] const std::string& caption() const { return corrected ? *corrected : model.text; }
    bool operator==(const PhotoRecord&) const = default;
};

/// Its size and time; empty if it is absent.
std::string versionOfPhoto(const Path& photo);

/// Records as lines of JSON that are only ever appended, so that a kill or a full disk can harm no earlier one. A
/// photo's last whole line counts. Both throw FileError.
std::map<std::string, PhotoRecord> readJournal(const Path& file);
void appendToJournal(const Path& file, const std::vector<PhotoRecord>& records);

} // namespace cnm
