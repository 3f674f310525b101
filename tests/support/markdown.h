#pragma once

#include "base/files.h"
#include "support/testing.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace cnm::testing {

inline Path inProject(const Path& path)
{
    return (CNM_SOURCE_DIR / path).lexically_normal();
}

inline QString textOfPage(const Path& page)
{
    return QString::fromStdString(readFile(page, 1 << 20));
}

/// With the folders below, except for those of the project's root, which has the builds.
inline std::vector<Path> filesIn(const QStringList& folders, const QString& suffix)
{
    std::vector<Path> files;
    for (const QString& folder : folders) {
        QDirIterator found(qt(inProject(folder.toStdString())), {"*" + suffix}, QDir::Files,
                           folder == "." ? QDirIterator::NoIteratorFlags : QDirIterator::Subdirectories);
        while (found.hasNext()) {
            files.push_back(Path(found.next().toStdString()).lexically_normal());
        }
    }
    return files;
}

/// The first group of each match.
inline QStringList matchesIn(const QString& text, const QString& pattern)
{
    QStringList found;
    for (const auto& match :
         QRegularExpression(pattern, QRegularExpression::DotMatchesEverythingOption).globalMatch(text)) {
        found << match.captured(1);
    }
    return found;
}

} // namespace cnm::testing
