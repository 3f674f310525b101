#pragma once

#include "widgets/notice_bar.h"

#include <QProcess>

namespace cnm {

/// Runs cnm fit in a process of its own, and shows its progress.
class AdapterFitter : public NoticeBar {
    Q_OBJECT

public:
    AdapterFitter();
    ~AdapterFitter() override;

    void start(const QString& folder, const std::string& backbone, const std::string& model);
    [[nodiscard]] bool isBusy() const { return m_process.state() != QProcess::NotRunning; }

Q_SIGNALS:
    void ended();

private:
    void readReports();
    void finish(int exitCode, QProcess::ExitStatus exit);

    QProcess m_process;
    QStringList m_messages;
    bool m_isCancelled = false;
};

} // namespace cnm
