#pragma once

#include "base/error.h"
#include "data/sidecars.h"
#include "trace/trace.h"

#include <functional>
#include <map>

namespace cnm::inline folder {

/// What a model made of one photo, without the trace's weights.
struct ModelCaption {
    std::string text;
    ModelNote note;
    std::vector<std::string> tags;
    std::vector<Module> layout;
    std::vector<std::string> objects;
    std::vector<std::string> alternatives; ///< Other captions, best first.

    static ModelCaption of(const Trace& trace);
    bool operator==(const ModelCaption&) const = default;
};

/// What a photo's file was like when its record was made. Both are empty if it is absent.
struct PhotoVersion {
    std::string stamp; ///< "SIZE@TIME"
    std::string fingerprint;

    static std::string stampOf(const Path& photo);
    static PhotoVersion of(const Path& photo);
    bool operator==(const PhotoVersion&) const = default;
};

enum class Review : uint8_t { Unreviewed, Approved, Edited, Rejected, Decorative };
inline constexpr std::array reviewNames{"unreviewed", "approved", "edited", "rejected", "decorative"};

std::optional<Review> reviewNamed(const std::string& name);

/// A name that a person typed in place of a noun.
struct TypedName {
    std::string text;
    std::vector<std::string> matches; ///< Of that noun's region, by which the thing is known again.

    bool operator==(const TypedName&) const = default;
};

struct PhotoRecord {
    std::string name;
    PhotoVersion version;
    ModelCaption model;
    std::optional<std::string> corrected; ///< By a person, and empty if they deleted it. No model replaces it.
    int64_t correctionTime = 0;           ///< Milliseconds since 1970.
    std::vector<std::string> setAside;    ///< A person's captions that something else displaced, to take back.
    std::array<std::string, 2> sidecars;  ///< By kind: what we last wrote there, or read.
    std::array<bool, 2> wroteSidecar{};
    std::string failure;                 ///< It is not stored, so the next run tries again.
    Review verdict = Review::Unreviewed; ///< On `corrected`, which also holds a caption that was approved.
    std::vector<TypedName> typedNames;

    [[nodiscard]] const std::string& caption() const { return corrected ? *corrected : model.text; }
    /// For people to read: a model's caption gets a capital and a full stop.
    [[nodiscard]] std::string sentence() const;
    /// What every kind of file gets: the sentence that the window shows.
    [[nodiscard]] AuthoredCaption authored() const;
    [[nodiscard]] Review review() const;
    [[nodiscard]] const char* reviewName() const { return reviewNames.at(static_cast<size_t>(review())); }
    [[nodiscard]] bool isDeleted() const { return corrected == ""; }
    /// No caption file beside the photo says what this does.
    [[nodiscard]] bool isUnwritten() const;
    /// It has neither a caption, nor a person's word that it should have none.
    [[nodiscard]] bool lacksCaption() const { return !corrected && model.text.empty(); }
    bool operator==(const PhotoRecord&) const = default;
};

/// Records as lines of JSON that are only ever appended. A photo's last whole line counts. All throw FileError.
std::map<std::string, PhotoRecord> readJournal(const Path& file);
void appendToJournal(const Path& file, const std::vector<PhotoRecord>& records);
/// Without any record, the file is removed.
void replaceJournal(const Path& file, const std::map<std::string, PhotoRecord>& records);

/// The last record of each photo that has ever had a name here, if its size is wanted. The others are not parsed.
std::vector<PhotoRecord> readJournalBySize(const Path& file, const std::function<bool(const std::string&)>& isWanted);

} // namespace cnm::inline folder
