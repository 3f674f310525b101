#pragma once

#include "base/error.h"

#include <QImage>
#include <QString>

namespace cnm {

/// A photo in the strip. Only a pasted one keeps its pixels; files are decoded again when chosen.
struct PhotoEntry {
    QString name;
    Path file;
    QImage pasted;
    QString credit;
    Path storedTrace; ///< For an example: what the shipped model made of it, so that it plays at once and offline.
};

/// The built-in examples, from examples.json in the resources. Throws FileError.
std::vector<PhotoEntry> readExamples(const Path& folder);

} // namespace cnm
