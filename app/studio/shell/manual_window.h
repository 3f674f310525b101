#pragma once

#include "widgets/controls/controls.h"

class QTextBrowser;

namespace cnm::inline studio_shell {

/// As the web's readers of Markdown make it.
QString anchorOf(const QString& heading);

/// The pages of the manual, which come with the program.
class ManualWindow : public QDialog {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);

    /// Such as "keys.md", or "setup.md#packages".
    void showPage(const QUrl& page);

private:
    QListWidget* m_pages;
    QTextBrowser* m_text;
};

} // namespace cnm::inline studio_shell
