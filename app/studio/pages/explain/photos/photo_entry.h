#pragma once

#include "base/error.h"
#include "trace/trace.h"

#include <QImage>
#include <QString>

namespace cnm::inline studio_pages {

/// A photo in the strip. Only a pasted one keeps its pixels; files are decoded again when chosen.
struct PhotoEntry {
    QString name;
    Path file;
    QImage pasted;
    QString credit;
    Path storedTrace; ///< For an example: what the shipped model made of it, so that it plays at once and offline.
    std::shared_ptr<const Trace> savedTrace; ///< For a trace that the user opened, which no model replaces.
    std::optional<std::string> cardCaption;  ///< For a photo of the Folder page: what its card says.
    std::string pastedName;                  ///< For a pasted photo: a name that no other has.
    std::optional<int> wordToShow;           ///< For a trace that another page has lent, and that no session keeps.
    bool isFrame = false;                    ///< Of a camera or a video. No session keeps that either.

    /// The same from one start to the next.
    [[nodiscard]] std::string identity() const;
    [[nodiscard]] bool isExample() const { return !storedTrace.empty(); }
};

/// A photo, or a saved trace with the photo that it names. Throws FileError for a damaged trace.
PhotoEntry entryOfFile(const Path& file);

/// The built-in examples, from examples.json in the resources. Throws FileError.
std::vector<PhotoEntry> readExamples(const Path& folder);

} // namespace cnm::inline studio_pages
