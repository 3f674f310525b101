#include "studio/pages/lesson/step_strip.h"

#include "studio/pages/lesson/offscreen_slide.h"
#include "widgets/controls/controls.h"
#include "widgets/controls/row_painter.h"
#include "widgets/painters/theme.h"

#include <QScrollBar>

namespace cnm::inline studio_pages {
namespace {

constexpr QSize thumbnailSize(144, 81);
constexpr int looksRole = Qt::UserRole;

void paintStep(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index)
{
    const Theme theme(option.palette);
    const bool isChosen = option.state.testFlag(QStyle::State_Selected);
    const QRect place(option.rect.topLeft() + QPoint(3, 3), thumbnailSize);
    painter->drawImage(place, index.data(Qt::DecorationRole).value<QImage>());
    painter->setPen(isChosen ? QPen(theme.accent, 3) : QPen(theme.line));
    painter->drawRoundedRect(QRectF(place).adjusted(-0.5, -0.5, 0.5, 0.5), 3, 3);
    setInk(*painter, isChosen ? theme.text : theme.faintText, 11);
    drawElided(*painter, QRect(place.left(), place.bottom() + 3, place.width(), 16), Qt::AlignLeft,
               index.data().toString());
}

} // namespace

StepStrip::StepStrip()
{
    setAccessibleName(tr("Steps"));
    setItemDelegate(new RowPainter(this, paintStep, thumbnailSize + QSize(6, 26)));
    setFixedWidth(thumbnailSize.width() + 8 + verticalScrollBar()->sizeHint().width());
    makeBare(*this);
    m_soon.setSingleShot(true);
    connect(&m_soon, &QTimer::timeout, this, &StepStrip::drawNext);
    connect(this, &QListWidget::currentRowChanged, this, &StepStrip::stepChosen);
    connect(
        model(), &QAbstractItemModel::rowsMoved, this,
        [this](const QModelIndex&, int from, int, const QModelIndex&, int before) {
            Q_EMIT stepMoved(from, before > from ? before - 1 : before);
        },
        Qt::QueuedConnection);
}

void StepStrip::showLesson(const Lesson& lesson, int step, bool mayReorder)
{
    m_lesson = lesson;
    const QSignalBlocker quiet(this);
    setDragDropMode(mayReorder ? InternalMove : NoDragDrop);
    // The rows stay, since a click that chooses one may go on as a drag.
    while (count() != std::ssize(lesson.steps)) {
        count() < std::ssize(lesson.steps) ? addItem(QString()) : delete takeItem(count() - 1);
    }
    for (int row = 0; row < count(); ++row) {
        item(row)->setText(QString::number(row + 1) + ". " + qText(lesson.steps[row].title));
        item(row)->setToolTip(plainTooltip(item(row)->text()));
    }
    setCurrentRow(step);
    viewport()->update();
}

void StepStrip::paintEvent(QPaintEvent* event)
{
    constexpr int afterTyping = 40;
    QListWidget::paintEvent(event);
    m_soon.start(afterTyping);
}

QString StepStrip::looksOf(const LessonStep& step) const
{
    QStringList looks{qText(step.title), qText(step.text), lessonViewNames.at(static_cast<size_t>(step.view)),
                      QString::number(step.word.value_or(-1)), palette().color(QPalette::Window).name()};
    for (const KeptResult& result : step.results) {
        looks << QString::number(result.photo.cacheKey()) << QString::number(qHash(result.trace.get()));
    }
    return looks.join('\n');
}

// A new thumbnail has the strip painted, which asks for the next.
void StepStrip::drawNext()
{
    for (int row = 0; row < count(); ++row) {
        const QString looks = looksOf(m_lesson.steps.at(row));
        if (visualItemRect(item(row)).intersects(viewport()->rect()) && item(row)->data(looksRole) != looks) {
            OffscreenSlide slide;
            slide.open(m_lesson, row);
            slide.settle();
            item(row)->setData(looksRole, looks);
            item(row)->setData(Qt::DecorationRole,
                               slide.grab().toImage().scaled(thumbnailSize * devicePixelRatio(), Qt::IgnoreAspectRatio,
                                                             Qt::SmoothTransformation));
            return;
        }
    }
}

} // namespace cnm::inline studio_pages
