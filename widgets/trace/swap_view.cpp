#include "widgets/trace/swap_view.h"

#include <QMouseEvent>
#include <QToolTip>

namespace cnm::inline widgets_trace {

SwapView::SwapView()
{
    setAccessibleName(tr("What the swap changed"));
    setMinimumHeight(90);
}

void SwapView::compare(std::vector<ComparedCaption> captions, std::optional<int> column)
{
    m_captions = std::move(captions);
    for (ComparedCaption& caption : m_captions) { // It is laid out again for each word.
        caption.photo = sampledFor(caption.photo, fittedIn(caption.photo.size(), {0, 0, 400, 400}).size());
    }
    layOut(column);
}

void SwapView::showWord(int word)
{
    if (!m_captions.empty() && word != m_painter.word()) {
        layOut(partCount() > 0 ? m_painter.table().columnOf(1, word) : word);
    }
}

void SwapView::layOut(std::optional<int> column)
{
    m_column = column;
    m_painter = m_captions.empty() ? SwapPainter() : SwapPainter(m_captions, size(), column);
    setFocusPolicy(partCount() > 0 ? Qt::TabFocus : Qt::NoFocus);
    update();
}

void SwapView::choose(int part)
{
    layOut(std::clamp(part, 0, partCount() - 1));
    focusPart(this, m_painter.column());
    Q_EMIT columnChosen();
}

QString SwapView::paintedText() const
{
    return (m_painter.sentence() + "\n" + m_painter.textOfPanes()).trimmed();
}

bool SwapView::event(QEvent* event)
{
    if (const auto* help = dynamic_cast<QHelpEvent*>(event)) {
        const QString text = m_painter.textOfPanes(help->pos());
        QToolTip::showText(help->globalPos(), text.isEmpty() ? text : plainTooltip(text), this);
        return true;
    }
    // With the focus here, left and right move among the columns, and are not the page's shortcuts.
    const auto* press = dynamic_cast<QKeyEvent*>(event);
    if (press == nullptr || partCount() == 0 || (press->key() != Qt::Key_Left && press->key() != Qt::Key_Right)) {
        return QWidget::event(event);
    }
    if (event->type() == QEvent::KeyPress) {
        choose(m_painter.column() + (press->key() == Qt::Key_Left ? -1 : 1));
    }
    event->accept();
    return true;
}

void SwapView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    const Theme theme(palette());
    m_painter.paint(painter, theme);
    if (hasFocus() && partCount() > 0) {
        painter.setPen(QPen(theme.faintText, 1, Qt::DotLine));
        painter.drawRoundedRect((partRect(0) | partRect(partCount() - 1)).adjusted(-2, -2, 1, 2), 7, 7);
    }
}

void SwapView::mousePressEvent(QMouseEvent* event)
{
    choosePartAt(event->position());
}

} // namespace cnm::inline widgets_trace
