#pragma once

#include "base/error.h"

#include <cstdint>
#include <optional>
#include <string>

/// Who wrote a caption. A model's caption becomes a person's as soon as its text is changed.
namespace cnm::inline data {

/// What is saved beside a model's caption, in files that have room for it.
struct ModelNote {
    std::string madeBy;
    std::string doubt;     ///< Why it should not be trusted, or nothing.
    float confidence = 0;  ///< The trace's.
    bool isFitted = false; ///< Otherwise it is from an earlier version: the geometric mean of the words' probabilities.

    bool operator==(const ModelNote&) const = default;
};

struct AuthoredCaption {
    std::string text;
    std::optional<ModelNote> byModel; ///< Absent for a person's.

    [[nodiscard]] bool isPersons() const { return !text.empty() && !byModel; }
};

struct FoundCaption : AuthoredCaption {
    Path file;
    bool isOutdated = false; ///< A model wrote it for another picture, which this one has replaced.
};

/// Whether the picture is not the one with this fingerprint. No, if that is empty or the photo cannot be read now.
bool isAnotherPhoto(const Path& photo, const std::string& fingerprint);

/// Saved beside a model's caption, to tell later whether it was changed. A spreadsheet takes it for no number.
std::string checkOfCaption(const std::string& text);

/// For a row of a list. Without a check, its author is believed.
bool isModelsCaption(const std::string& text, const std::string& author, const std::string& check);

/// Whether a data set includes the captions that a model wrote and nobody changed.
enum class ModelCaptions : uint8_t { LeftOut, Included };

} // namespace cnm::inline data
