#pragma once

#include "widgets/controls/magnifier.h"

namespace cnm::inline studio_shell {

/// Shows a part of a page over the whole screen, magnified so that all its type is large.
class Presenter : public Magnifier {
    Q_OBJECT

public:
    explicit Presenter(QWidget* parent);

    /// It borrows the slide from its layout until it closes. Its actions and these keep their keys.
    /// With `sparesWindow`, a window on the main screen stays in view if there is another screen for the slide.
    void present(QWidget* slide, const QList<QAction*>& keys, bool sparesWindow);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void triggerActionOf(Qt::Key key);

    QWidget* m_standIn = nullptr;
};

} // namespace cnm::inline studio_shell
