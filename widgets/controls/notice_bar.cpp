#include "widgets/controls/notice_bar.h"

#include "base/error.h"
#include "widgets/access/announcement.h"
#include "widgets/painters/theme.h"

namespace cnm::inline widgets_controls {

NoticeBar::NoticeBar(const char* name)
    : m_text(plainLabel({}, 12)), m_progress(named(new QProgressBar, tr("Progress"))),
      m_cancel(new QPushButton(tr("Cancel"))), m_retry(new QPushButton(tr("Try Again"))),
      m_dismiss(new QPushButton(tr("Dismiss")))
{
    setObjectName(name);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // A long path must not widen the window.
    m_progress->setFixedWidth(160);
    addTo(withMargins<QHBoxLayout>(this, {38, 6, 8, 6}), {{m_text, 1}, m_progress, m_cancel, m_retry, m_dismiss});
    connect(m_cancel, &QPushButton::clicked, this, &NoticeBar::cancelRequested);
    connect(m_retry, &QPushButton::clicked, this, &NoticeBar::retryRequested);
    connect(m_dismiss, &QPushButton::clicked, this, &QWidget::hide);
    connect(m_dismiss, &QPushButton::clicked, this, &NoticeBar::dismissed);
    hide();
}

void NoticeBar::showMessage(const QString& text, bool canRetry)
{
    showOffer(text, tr("Try Again"), tr("Dismiss"), Tone::Problem);
    m_retry->setVisible(canRetry);
}

void NoticeBar::showOffer(const QString& text, const QString& accept, const QString& decline, Tone tone)
{
    m_tone = tone;
    update();
    setToolTip({});
    m_text->setText(text);
    m_progress->hide();
    m_cancel->hide();
    m_retry->setText(accept);
    m_retry->show();
    m_dismiss->setText(decline);
    m_dismiss->show();
    show();
    setAccessibleName(text);
    announce(this, text);
}

void NoticeBar::showMessages(const QStringList& messages, Tone tone)
{
    constexpr int listed = 3;
    constexpr int inTooltip = 40;
    QStringList lines = messages.mid(0, listed);
    if (messages.size() > listed) {
        lines << tr("…and %1 more; point here for the list.").arg(messages.size() - listed);
    }
    if (!lines.isEmpty()) {
        showMessage(lines.join('\n'));
        m_tone = tone;
        setToolTip(plainTooltip(messages.mid(0, inTooltip).join('\n')));
    }
}

void NoticeBar::attempt(const std::function<void()>& action)
{
    try {
        action();
    } catch (const std::exception& error) {
        showMessage(qText(firstLine(error)));
    }
}

void NoticeBar::showProgress(const QString& text, qint64 done, qint64 total)
{
    m_tone = Tone::Note;
    update();
    const bool isNew = this->text() != text;
    m_text->setText(text);
    m_progress->setRange(0, total > 0 ? 100 : 0);
    m_progress->setValue(total > 0 ? static_cast<int>(100 * done / total) : 0);
    m_progress->show();
    m_cancel->show();
    m_retry->hide();
    m_dismiss->hide();
    show();
    setAccessibleName(text);
    announce(this, isNew ? text : QString());
}

void NoticeBar::paintEvent(QPaintEvent* /*event*/)
{
    const auto index = static_cast<size_t>(m_tone);
    const QColor colour(std::array<QRgb, 3>{0xD73A3F, 0x3D7FD6, 0x22954F}.at(index));
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    drawBox(painter, QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), withAlpha(colour, 0.7), withAlpha(colour, 0.13), 8);
    const QRectF sign(11, (height() / 2.0) - 9, 18, 18);
    painter.setBrush(colour);
    painter.drawEllipse(sign);
    setInk(painter, Qt::white, 13, QFont::Bold);
    painter.drawText(sign, Qt::AlignCenter, std::array{"!", "i", "✓"}.at(index));
}

} // namespace cnm::inline widgets_controls
