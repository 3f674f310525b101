#include "studio/common/cnm_process.h"

#include "base/resources.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <sys/prctl.h>

#include <csignal>

namespace cnm::inline studio_common {
namespace {

QString& chosenDevice()
{
    static QString device = "auto";
    return device;
}

} // namespace

CnmProcess::CnmProcess()
{
    setProgram(QString::fromStdString(installPrefix() / "bin" / "cnm"));
    setReadChannel(QProcess::StandardError);
    // If the window crashes, the process saves and ends, instead of working on unseen.
    setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGTERM); });
    connect(this, &QProcess::readyReadStandardError, this, &CnmProcess::readReports);
    connect(this, &QProcess::finished, this, &CnmProcess::readReports);
    connect(this, &QProcess::errorOccurred, this, [this](ProcessError error) {
        if (error == FailedToStart) {
            Q_EMIT failedToStart(tr("%1 cannot be started: %2").arg(program(), errorString()));
        }
    });
}

void CnmProcess::setDevice(const QString& device)
{
    chosenDevice() = device;
}

void CnmProcess::startReporting(QStringList arguments)
{
    arguments.insert(1, "--progress-json");
    setArguments(arguments);
    start();
}

void CnmProcess::startOnDevice(QStringList arguments)
{
    arguments.insert(1, "--device=" + chosenDevice());
    startReporting(arguments);
}

void CnmProcess::stopAndWait()
{
    constexpr int millisecondsToSave = 5000;
    terminate();
    waitForFinished(millisecondsToSave);
}

void CnmProcess::readReports()
{
    while (canReadLine()) {
        const QByteArray line = readLine().trimmed();
        const QJsonObject report = QJsonDocument::fromJson(line).object();
        if (report.contains("progress")) {
            Q_EMIT progressed(report["progress"].toString(), report["done"].toInteger(), report["total"].toInteger());
        } else if (!line.isEmpty()) {
            Q_EMIT said(report["message"].toString(QString::fromUtf8(line)));
        }
    }
}

} // namespace cnm::inline studio_common
