#pragma once

#include "base/progress.h"
#include "studio/common/background.h"
#include "widgets/controls/notice_bar.h"

namespace cnm::inline studio_common {

/// One long piece of work at a time, with its progress, its messages and a Cancel button in a notice bar.
class BackgroundJob : public QObject {
public:
    BackgroundJob(NoticeBar* notice, QObject* parent) : QObject(parent), m_notice(notice)
    {
        m_thread.setMaxThreadCount(1);
        connect(notice, &NoticeBar::cancelRequested, this, [this] { m_stop.request_stop(); });
    }

    ~BackgroundJob() override
    {
        m_stop.request_stop();
        m_thread.waitForDone();
    }

    /// `done` runs on the window's thread, unless the work throws. The messages of work that ends well get `tone`.
    void start(
        const QString& title, const std::function<void(const Monitor&)>& work,
        const std::function<void()>& done = [] {},
        const std::function<NoticeBar::Tone()>& tone = [] { return NoticeBar::Tone::Success; })
    {
        m_stop = {};
        m_notice->showProgress(title, 0, 0);
        const auto messages = std::make_shared<QStringList>();
        const auto report = [this](const Progress& progress) {
            QMetaObject::invokeMethod(this, [this, progress] {
                m_notice->showProgress(QString::fromStdString(progress.task), progress.done, progress.total);
            });
        };
        const Monitor monitor{report,
                              [messages](const std::string& text) { *messages << QString::fromStdString(text); },
                              m_stop.get_token()};
        const auto run = [work, monitor] {
            work(monitor);
            return true;
        };
        const auto succeed = [=, this](bool) {
            m_notice->hide();
            done();
            m_notice->showMessages(*messages, tone());
        };
        inBackground(
            this, run, succeed,
            [=, this](const QString& failure) { m_notice->showMessages(QStringList{failure} + *messages); }, &m_thread);
    }

private:
    NoticeBar* m_notice;
    std::stop_source m_stop;
    QThreadPool m_thread;
};

} // namespace cnm::inline studio_common
