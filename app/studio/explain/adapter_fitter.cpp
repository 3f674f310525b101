#include "studio/explain/adapter_fitter.h"

#include "base/resources.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace cnm {

AdapterFitter::AdapterFitter()
{
    setObjectName("fitNotice");
    m_process.setProgram(QString::fromStdString(installPrefix() / "bin" / "cnm"));
    m_process.setReadChannel(QProcess::StandardError);
    connect(&m_process, &QProcess::readyRead, this, &AdapterFitter::readReports);
    connect(&m_process, &QProcess::finished, this, &AdapterFitter::finish);
    connect(&m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            showMessage(tr("%1 cannot be started: %2").arg(m_process.program(), m_process.errorString()));
            Q_EMIT ended();
        }
    });
    connect(this, &NoticeBar::cancelRequested, this, [this] {
        m_isCancelled = true;
        m_process.terminate();
    });
}

AdapterFitter::~AdapterFitter()
{
    m_process.disconnect(this);
    m_process.kill();
    m_process.waitForFinished();
}

void AdapterFitter::start(const QString& folder, const std::string& backbone, const std::string& model)
{
    m_messages.clear();
    m_isCancelled = false;
    showProgress(tr("Finding the photos…"), 0, 0);
    m_process.setArguments({"fit", "--progress-json", "--backbone", QString::fromStdString(backbone), "--model",
                            QString::fromStdString(model), "--", folder});
    m_process.start();
}

void AdapterFitter::readReports()
{
    while (m_process.canReadLine()) {
        const QJsonObject report = QJsonDocument::fromJson(m_process.readLine()).object();
        if (report.contains("progress")) {
            showProgress(report["progress"].toString(), report["done"].toInteger(), report["total"].toInteger());
        } else if (report.contains("message")) {
            m_messages << report["message"].toString();
        }
    }
}

void AdapterFitter::finish(int exitCode, QProcess::ExitStatus exit)
{
    readReports();
    if (exit == QProcess::NormalExit && exitCode == 0) {
        showMessage(m_messages.value(m_messages.size() - 1));
    } else if (m_isCancelled) {
        hide();
    } else {
        showMessage(exit == QProcess::CrashExit || m_messages.isEmpty() ? tr("cnm fit was killed or crashed.")
                                                                        : m_messages.back());
    }
    Q_EMIT ended();
}

} // namespace cnm
