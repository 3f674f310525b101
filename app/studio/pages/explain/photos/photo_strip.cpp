#include "studio/pages/explain/photos/photo_strip.h"

#include "widgets/controls/controls.h"
#include "widgets/controls/row_painter.h"
#include "widgets/painters/theme.h"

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
void paintThumbnail(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index)
{
    const QRectF target(option.rect.topLeft() + QPoint(stripMargin, stripMargin), thumbnailSize);
    QBrush picture(index.data(Qt::DecorationRole).value<QImage>());
    picture.setTransform(QTransform::fromTranslate(target.x(), target.y()).scale(0.5, 0.5));
    drawBox(*painter, target, Qt::NoPen, picture.textureImage().isNull() ? option.palette.mid() : picture, 6);
    if (picture.textureImage().isNull()) {
        painter->setPen(option.palette.placeholderText().color());
        drawElided(*painter, target.adjusted(4, 0, -4, 0), Qt::AlignHCenter, index.data().toString());
    }
    if (option.state.testFlag(QStyle::State_Selected)) {
        drawBox(*painter, target.adjusted(-3, -3, 3, 3),
                QPen(option.palette.color(QPalette::Active, QPalette::Highlight), 2.5), Qt::NoBrush, 8);
    }
}

} // namespace

PhotoStrip::PhotoStrip()
{
    setItemDelegate(new RowPainter(this, paintThumbnail, thumbnailSize + (2 * QSize(stripMargin, stripMargin))));
    setAccessibleName(tr("Photos"));
    makeBare(*this);
    setFixedWidth(thumbnailSize.width() + (2 * stripMargin) + style()->pixelMetric(QStyle::PM_ScrollBarExtent));
    connect(this, &QListWidget::currentRowChanged, this, &PhotoStrip::chooseRow);
}

void PhotoStrip::add(const std::vector<PhotoEntry>& entries)
{
    m_choosing.cancel();
    const std::stop_token outdated = m_choosing.token();
    for (const PhotoEntry& entry : entries) {
        decode(m_adding, entry, [this, entry, outdated](const Photo& photo, const QImage& thumbnail) {
            const int row = place(entry, thumbnail);
            if (!outdated.stop_requested()) {
                chooseDecoded(row, photo);
            }
        });
    }
    const auto fallBackOnFirst = [this, outdated] {
        if (!outdated.stop_requested() && currentRow() < 0) {
            setCurrentRow(0);
        }
    };
    m_adding.run([] {}, fallBackOnFirst);
}

void PhotoStrip::list(const std::vector<PhotoEntry>& entries)
{
    for (const PhotoEntry& entry : entries) {
        const auto find = [entry] {
            return croppedThumbnail(entry.pasted.isNull() ? readPhoto(entry.file, 4 * thumbnailSize.width()).image
                                                          : entry.pasted);
        };
        const auto show = [this, key = m_keys[place(entry, {})]](const QImage& thumbnail) {
            if (const auto row = static_cast<int>(std::ranges::find(m_keys, key) - m_keys.begin()); row < count()) {
                item(row)->setData(Qt::DecorationRole, thumbnail);
            }
        };
        m_adding.run(find, show, [](const QString&) {}, -1); // A click says why it does not open.
    }
}

void PhotoStrip::choose(const std::string& identity)
{
    const auto row =
        static_cast<int>(std::ranges::find(m_entries, identity, &PhotoEntry::identity) - m_entries.begin());
    setCurrentRow(row < count() ? row : 0);
}

void PhotoStrip::removeIf(const std::function<bool(const PhotoEntry&)>& isUnwanted)
{
    const int chosenKey = currentRow() < 0 ? -1 : m_keys[currentRow()];
    QSignalBlocker chosenOnceBelow(this);
    for (int row = count() - 1; row >= 0; --row) {
        if (!m_entries[row].isExample() && isUnwanted(m_entries[row])) {
            delete takeItem(row);
            m_entries.erase(m_entries.begin() + row);
            m_keys.erase(m_keys.begin() + row);
        }
    }
    chosenOnceBelow.unblock();
    if (std::ranges::count(m_keys, chosenKey) == 0) {
        chooseRow(currentRow());
    }
    Q_EMIT entriesChanged();
}

void PhotoStrip::showCard(const PhotoEntry& entry)
{
    m_choosing.cancel();
    decode(m_choosing, entry, [this, entry](const Photo& photo, const QImage& thumbnail) {
        chooseDecoded(place(entry, thumbnail), photo);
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
    const auto isReplaced = [&](const PhotoEntry& other) {
        return (entry.cardCaption && other.cardCaption) || entry.identity() == other.identity();
    };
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
    Q_EMIT entriesChanged();
    return row;
}

void PhotoStrip::chooseDecoded(int row, const Photo& photo)
{
    m_choosing.cancel();
    QSignalBlocker alreadyDecoded(this);
    setCurrentRow(row);
    alreadyDecoded.unblock();
    Q_EMIT chosen(m_keys[row], m_entries[row], photo);
}

void PhotoStrip::chooseNeighbour(int offset, bool skipsSavedTraces)
{
    for (int steps = 1; steps <= count(); ++steps) {
        const int row = (((currentRow() + (steps * offset)) % count()) + count()) % count();
        if (!skipsSavedTraces || !m_entries[row].savedTrace) {
            setCurrentRow(row);
            return;
        }
    }
}

void PhotoStrip::chooseRow(int row)
{
    if (row < 0) {
        return;
    }
    m_choosing.cancel();
    decode(m_choosing, m_entries.at(row),
           [this, key = m_keys.at(row), entry = m_entries.at(row)](const Photo& photo, const QImage& /*thumbnail*/) {
               Q_EMIT chosen(key, entry, photo);
           });
}

void PhotoStrip::decode(Job& job, const PhotoEntry& entry, const Decoded& done)
{
    const auto work = [entry] {
        try {
            const Photo photo = entry.pasted.isNull() ? readPhoto(entry.file) : photoFromImage(entry.pasted);
            return std::pair(photo, croppedThumbnail(photo.image));
        } catch (const std::exception& error) {
            throw Error(describeFailure(entry.file, error));
        }
    };
    job.run(
        work, [done](const auto& decoded) { done(decoded.first, decoded.second); },
        [this](const QString& message) { Q_EMIT failed(message); });
}

} // namespace cnm::inline studio_pages
