#pragma once

#include <QDialog>

class QListWidget;
class QTextBrowser;

namespace cnm::inline studio_shell {

/// The pages of the manual, which come with the program.
class ManualWindow : public QDialog {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);

    /// Such as "keys.md", or "window.md#settings".
    void showPage(const QUrl& page);

private:
    QListWidget* m_pages;
    QTextBrowser* m_text;
};

} // namespace cnm::inline studio_shell
