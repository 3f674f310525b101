#pragma once

#include "study/serving/server.h"
#include "widgets/controls/notice_bar.h"

namespace cnm::inline studio_pages {

/// Serves a study, and shows its link. The serving goes on when the dialog is closed.
class LinkDialog : public QDialog {
    Q_OBJECT

public:
    explicit LinkDialog(QWidget* parent);
    ~LinkDialog() override;

    /// While another study is being served, it shows that one.
    void serve(const Path& study);
    [[nodiscard]] bool isServing() const { return m_server != nullptr; }

Q_SIGNALS:
    void servingChanged(bool isServing);
    void troubled(const QString& text);

private:
    void restart();
    void stop();

    Path m_study;
    NoticeBar* m_notice;
    QLabel* m_about;
    QLabel* m_code;
    QLineEdit* m_link;
    QCheckBox* m_network;
    QSpinBox* m_port;
    std::unique_ptr<StudyServer> m_server;
};

} // namespace cnm::inline studio_pages
