#include "studio/pages/folder/thumbnail_grid.h"

#include "studio/pages/folder/folder_model.h"
#include "widgets/controls/row_painter.h"
#include "widgets/painters/theme.h"

#include <QScrollBar>

namespace cnm::inline studio_pages {
namespace {

constexpr int tileMargin = 9;
constexpr int textHeight = 66;
constexpr int nameHeight = 20;
constexpr int leastPictureHeight = 40;

/// As on the web page.
QColor colourOf(Review review)
{
    return QColor::fromRgba(std::array<QRgb, reviewNames.size()>{0, 0xFF1E7A45, 0xFF2760C0, 0xFFB3362E, 0xFF7549AD}.at(
        static_cast<size_t>(review)));
}

/// All cards have one size, so a long caption takes room from its photo, and then smaller type. Returns its top.
int paintCaption(QPainter& painter, const QStyleOptionViewItem& option, const QRect& room, QString caption)
{
    constexpr int wraps = Qt::TextWordWrap | Qt::AlignTop;
    const int most = room.height() - nameHeight - leastPictureHeight;
    const auto flags = [&] {
        const bool hasLongWord = painter.boundingRect(room, wraps, caption).width() > room.width();
        return hasLongWord ? Qt::TextWrapAnywhere | Qt::AlignTop : wraps;
    };
    const auto needed = [&] { return painter.boundingRect(room, flags(), caption).height(); };
    painter.setFont(sizedFont(option.font, 12));
    if (needed() > most) {
        painter.setFont(sizedFont(option.font, 10));
    }
    while (needed() > most) { // The tooltip and the editor have the rest.
        caption = caption.left((caption.size() * most / needed()) - 2) + "…";
    }
    const int top = room.bottom() - std::max(needed(), textHeight - nameHeight);
    painter.setPen(Theme(option.palette).text);
    painter.drawText(QRect(QPoint(room.left(), top), room.bottomRight()), flags(), caption);
    return top;
}

void paintCard(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index)
{
    const Theme theme(option.palette);
    const bool isSelected = option.state.testFlag(QStyle::State_Selected);
    drawBox(*painter, QRectF(option.rect).adjusted(3.5, 3.5, -3.5, -3.5),
            isSelected ? QPen(option.palette.color(QPalette::Active, QPalette::Highlight), 2.5) : QPen(theme.line),
            theme.surface, 7);

    const QRect room = option.rect.adjusted(tileMargin, tileMargin, -tileMargin, -tileMargin);
    const int captionTop = paintCaption(*painter, option, room, index.data().toString().simplified());
    const QRect picture(room.topLeft(), QPoint(room.right(), captionTop - nameHeight));
    if (const auto image = index.data(Qt::DecorationRole).value<QImage>(); image.isNull()) {
        painter->fillRect(picture, withAlpha(theme.line, 0.4));
    } else {
        painter->drawImage(fittedIn(image.size(), picture), image);
    }
    const QRect line(picture.left(), picture.bottom() + 3, picture.width(), 15);
    const QString unsaved = index.data(FolderModel::unwrittenRole).toBool() ? "• " : "";
    const QString status = index.data(FolderModel::statusRole).toString();
    const auto review = static_cast<Review>(index.data(FolderModel::reviewRole).toInt());
    painter->setFont(sizedFont(option.font, 10));
    const QFontMetrics fontMetrics = painter->fontMetrics();
    const QRect badge = line.adjusted(line.width() - fontMetrics.horizontalAdvance(status) - 10, 1, 0, 0);
    drawBox(*painter, badge, Qt::NoPen, colourOf(review), 7);
    painter->setPen(review == Review::Unreviewed ? theme.faintText : Qt::white);
    painter->drawText(badge, Qt::AlignCenter, status);
    painter->setPen(theme.faintText);
    painter->drawText(line, Qt::AlignVCenter,
                      fontMetrics.elidedText(unsaved + index.data(Qt::StatusTipRole).toString(), Qt::ElideMiddle,
                                             line.width() - badge.width() - 4));
}

} // namespace

ThumbnailGrid::ThumbnailGrid()
{
    setAccessibleName(tr("Photos"));
    setItemDelegate(new RowPainter(this, paintCard,
                                   FolderModel::thumbnailSize + QSize(2 * tileMargin, (2 * tileMargin) + textHeight)));
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setUniformItemSizes(true);
    setSelectionMode(ExtendedSelection);
    makeBare(*this);
    verticalScrollBar()->setSingleStep(30);
}

// QListView would lay out every row again, though no card ever changes its size.
void ThumbnailGrid::dataChanged(const QModelIndex& topLeft, const QModelIndex& /*bottomRight*/,
                                const QList<int>& /*roles*/)
{
    update(topLeft);
}

} // namespace cnm::inline studio_pages
