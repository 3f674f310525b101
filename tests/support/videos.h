#pragma once

#include "base/files.h"
#include "support/testing.h"

#include <QProcess>

namespace cnm::testing {

inline Path madeByFfmpeg(const Path& file, const QStringList& arguments)
{
    std::filesystem::create_directories(file.parent_path());
    if (QProcess::execute("ffmpeg",
                          QStringList{"-loglevel", "error", "-y"} + arguments + QStringList{"file:" + qt(file)}) != 0) {
        throw FileError(file, "ffmpeg could not make it");
    }
    return file;
}

/// While this lives, "ffmpeg" is a shell script. It stands in for a camera, which no test machine has.
class FakeFfmpeg {
public:
    FakeFfmpeg(const Path& folder, const std::string& script)
    {
        writeFileAtomically(folder / "ffmpeg", "#!/bin/sh\n" + script + "\n", Permissions::owner_all);
        qputenv("PATH", QByteArray(folder.c_str()) + ":" + m_path);
    }
    ~FakeFfmpeg() { qputenv("PATH", m_path); }
    FakeFfmpeg(const FakeFfmpeg&) = delete;
    FakeFfmpeg& operator=(const FakeFfmpeg&) = delete;

private:
    QByteArray m_path = qgetenv("PATH");
};

} // namespace cnm::testing
