#pragma once

#include "base/error.h"
#include "studio/common/cnm_process.h"
#include "widgets/controls/notice_bar.h"

namespace cnm::inline studio_pages {

/// Runs cnm fit in a process of its own, and shows its progress.
class AdapterFitter : public NoticeBar {
    Q_OBJECT

public:
    AdapterFitter();
    ~AdapterFitter() override;

    /// Asks for the folder of photos.
    void askAndStart(const std::string& backbone, const std::string& model);
    /// Sets the user's adapter aside.
    void drop(const Path& adapter);
    void start(const QString& folder, const std::string& backbone, const std::string& model);
    [[nodiscard]] bool isBusy() const { return m_process.state() != QProcess::NotRunning; }

Q_SIGNALS:
    void ended();

private:
    void finish(int exitCode, QProcess::ExitStatus exit);

    CnmProcess m_process;
    QStringList m_messages;
    bool m_isCancelled = false;
};

} // namespace cnm::inline studio_pages
