#pragma once

#include <QGraphicsView>

namespace cnm::inline studio_pages {

/// Shows a slide over the whole screen, magnified so that all its type is large. It borrows the slide while it is open.
class Presenter : public QGraphicsView {
    Q_OBJECT

public:
    explicit Presenter(QWidget* parent);

    void present(QWidget* slide);

Q_SIGNALS:
    void stepRequested(int offset);
    void wordRequested(int offset);
    void pauseRequested();
    /// The slide is free again, and has no parent.
    void ended();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QGraphicsProxyWidget* m_proxy;
};

} // namespace cnm::inline studio_pages
