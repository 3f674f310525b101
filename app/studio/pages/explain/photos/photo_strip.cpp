#include "studio/pages/explain/photos/photo_strip.h"

#include "widgets/painters/theme.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace cnm::inline studio_pages {
namespace {

constexpr QSize thumbnailSize(96, 72);
constexpr int stripMargin = 5;

QImage croppedThumbnail(const QImage& image)
{
    const QSize size = thumbnailSize * 2; // Sharp at double density too.
    QRect crop({}, size.scaled(image.size(), Qt::KeepAspectRatio).expandedTo({1, 1}));
    crop.moveTo((image.width() - crop.width()) / 2, (image.height() - crop.height()) / 3);
    return image.copy(crop).scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

/// Marks the chosen photo with a ring, where the style would tint it.
class ThumbnailDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QRectF target(option.rect.topLeft() + QPoint(stripMargin, stripMargin), thumbnailSize);
        QBrush picture(index.data(Qt::DecorationRole).value<QImage>());
        picture.setTransform(QTransform::fromTranslate(target.x(), target.y()).scale(0.5, 0.5));
        painter->save();
        painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        painter->setPen(Qt::NoPen);
        painter->setBrush(picture);
        painter->drawRoundedRect(target, 6, 6);
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->setPen(QPen(option.palette.color(QPalette::Active, QPalette::Highlight), 2.5));
            painter->setBrush(Qt::NoBrush);
            painter->drawRoundedRect(target.adjusted(-3, -3, 3, 3), 8, 8);
        }
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return thumbnailSize.grownBy({stripMargin, stripMargin, stripMargin, stripMargin});
    }
};

} // namespace

PhotoStrip::PhotoStrip()
{
    m_decoder.setMaxThreadCount(1);
    setItemDelegate(new ThumbnailDelegate(this));
    setAccessibleName(tr("Photos"));
    setFrameShape(QFrame::NoFrame);
    viewport()->setAutoFillBackground(false);
    setFixedWidth(thumbnailSize.width() + (2 * stripMargin) + style()->pixelMetric(QStyle::PM_ScrollBarExtent));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    connect(this, &QListWidget::currentRowChanged, this, &PhotoStrip::chooseRow);
}

PhotoStrip::~PhotoStrip()
{
    m_decoder.clear();
    m_decoder.waitForDone();
}

void PhotoStrip::add(const std::vector<PhotoEntry>& entries, bool choose)
{
    const int choice = choose ? ++m_latestChoice : -1;
    for (const PhotoEntry& entry : entries) {
        decode(entry, 0, [this, entry, choice](const Photo& photo, const QImage& thumbnail) {
            const int row = place(entry, thumbnail);
            if (choice == m_latestChoice) {
                chooseDecoded(row, photo);
            }
        });
    }
    // Runs after the decoding above: if nothing opened and nothing is on show, fall back on the first photo.
    m_decoder.start([this, choice] {
        QMetaObject::invokeMethod(this, [this, choice] {
            if (choice == m_latestChoice && currentRow() < 0) {
                setCurrentRow(0);
            }
        });
    });
}

void PhotoStrip::showCard(const PhotoEntry& entry)
{
    decode(entry, 1, [this, entry, choice = ++m_latestChoice](const Photo& photo, const QImage& thumbnail) {
        if (choice == m_latestChoice) {
            chooseDecoded(place(entry, thumbnail), photo);
        }
    });
}

void PhotoStrip::setCardCaption(const std::string& caption)
{
    for (PhotoEntry& entry : m_entries) {
        entry.cardCaption = entry.cardCaption ? std::optional(caption) : std::nullopt;
    }
}

int PhotoStrip::place(const PhotoEntry& entry, const QImage& thumbnail)
{
    const auto isReplaced = [&](const PhotoEntry& other) { return entry.cardCaption && other.cardCaption; };
    const auto row = static_cast<int>(std::ranges::find_if(m_entries, isReplaced) - m_entries.begin());
    if (row == count()) {
        m_entries.emplace_back();
        m_keys.emplace_back();
        addItem(entry.name);
    }
    m_entries[row] = entry;
    m_keys[row] = ++m_lastKey;
    item(row)->setText(entry.name);
    item(row)->setData(Qt::DecorationRole, thumbnail);
    item(row)->setToolTip(plainTooltip((entry.name + "\n" + entry.credit).trimmed()));
    return row;
}

void PhotoStrip::chooseDecoded(int row, const Photo& photo)
{
    ++m_latestChoice;
    QSignalBlocker alreadyDecoded(this);
    setCurrentRow(row);
    alreadyDecoded.unblock();
    Q_EMIT chosen(m_keys[row], m_entries[row], photo);
}

void PhotoStrip::chooseNeighbour(int offset)
{
    if (count() > 0) {
        setCurrentRow((currentRow() + offset + count()) % count());
    }
}

void PhotoStrip::chooseRow(int row)
{
    if (row < 0) {
        return;
    }
    decode(m_entries.at(row), 1,
           [this, row, choice = ++m_latestChoice](const Photo& photo, const QImage& /*thumbnail*/) {
               if (choice == m_latestChoice) {
                   Q_EMIT chosen(m_keys.at(row), m_entries.at(row), photo);
               }
           });
}

void PhotoStrip::decode(const PhotoEntry& entry, int priority, const Decoded& done)
{
    m_decoder.start(
        [this, entry, done] {
            try {
                const Photo photo = entry.pasted.isNull() ? readPhoto(entry.file) : photoFromImage(entry.pasted);
                QMetaObject::invokeMethod(
                    this, [done, photo, thumbnail = croppedThumbnail(photo.image)] { done(photo, thumbnail); });
            } catch (const std::exception& error) {
                const QString message = QString::fromStdString(describeFailure(entry.file, error));
                QMetaObject::invokeMethod(this, [this, message] { Q_EMIT failed(message); });
            }
        },
        priority);
}

} // namespace cnm::inline studio_pages
