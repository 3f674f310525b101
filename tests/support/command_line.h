#pragma once

#include "base/files.h"
#include "base/resources.h"
#include "support/testing.h"

#include <QProcess>

namespace cnm::testing {

struct Outcome {
    int status = 0;
    std::vector<std::string> lines;
    QString errors;
};

inline Outcome cnmRun(const QStringList& arguments, const char* program = "cnm")
{
    QProcess process;
    process.start(qt(installPrefix() / "bin" / program), arguments);
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            splitLines(process.readAllStandardOutput().toStdString()), process.readAllStandardError()};
}

} // namespace cnm::testing
