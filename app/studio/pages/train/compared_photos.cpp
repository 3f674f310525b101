#include "studio/pages/train/compared_photos.h"

#include "photo/photo.h"

#include <QTableWidget>

namespace cnm::inline studio_pages {
namespace {

enum ComparedColumn : uint8_t { RivalColumn, OwnColumn, GainColumn };

constexpr int comparedPhotoWidth = 250;
constexpr size_t referencesShown = 3;

} // namespace

ComparedPhotos::ComparedPhotos()
    : m_table(named(new QTableWidget(0, 3), tr("Captions of both models"))),
      m_photo(named(new PhotoView(new Playback(this)), tr("Compared photo"))),
      m_references(named(faintLabel(), tr("People's captions")))
{
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setTabKeyNavigation(false);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize((2 * fontMetrics().lineSpacing()) + 8);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->horizontalHeader()->setSectionResizeMode(GainColumn, QHeaderView::ResizeToContents);
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->sortByColumn(GainColumn, Qt::DescendingOrder);
    m_photo->setMinimumSize(0, 100);
    m_references->setAlignment(Qt::AlignTop);
    auto* side = new QWidget;
    side->setFixedWidth(comparedPhotoWidth);
    addTo(withoutMargins<QVBoxLayout>(side), {{m_photo, 1}, {m_references, 1}});
    m_references->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    addTo(withoutMargins<QHBoxLayout>(this, 10), {{m_table, 1}, side});
    connect(m_table, &QTableWidget::itemSelectionChanged, this, &ComparedPhotos::showCurrent);
    connect(m_table, &QTableWidget::itemActivated, this, &ComparedPhotos::activated);
}

void ComparedPhotos::fill(std::shared_ptr<const ModelComparison> comparison)
{
    m_table->setRowCount(0);
    m_comparison = std::move(comparison);
    if (!m_comparison) {
        return;
    }
    m_table->setHorizontalHeaderLabels(
        {tr("Before: %1").arg(qText(m_comparison->rival)), tr("After fine-tuning"), tr("Gain")});
    m_table->horizontalHeaderItem(GainColumn)
        ->setToolTip(tr("How many more points of %1 the tuned model's caption gets")
                         .arg(captionMetrics.at(m_comparison->metric).title));
    m_table->setSortingEnabled(false);
    m_table->setRowCount(static_cast<int>(m_comparison->photos.size()));
    for (int row = 0; const ComparedPhoto& photo : m_comparison->photos) {
        auto* gain = new QTableWidgetItem;
        gain->setData(Qt::DisplayRole, qRound(100 * photo.gain));
        gain->setData(Qt::UserRole, row);
        gain->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        m_table->setItem(row, RivalColumn, new QTableWidgetItem(qText(photo.rivalCaption)));
        m_table->setItem(row, OwnColumn, new QTableWidgetItem(qText(photo.caption)));
        m_table->setItem(row++, GainColumn, gain);
    }
    m_table->setSortingEnabled(true);
    m_table->selectRow(0);
}

const ComparedPhoto* ComparedPhotos::current() const
{
    const QTableWidgetItem* gain = m_table->item(m_table->currentRow(), GainColumn);
    return gain == nullptr ? nullptr : &m_comparison->photos.at(gain->data(Qt::UserRole).toUInt());
}

void ComparedPhotos::showCurrent()
{
    const ComparedPhoto* photo = current();
    QStringList lines;
    if (photo != nullptr) {
        lines << tr("People's captions of %1:").arg(qText(photo->name));
        for (const std::string& text :
             std::span(photo->references).first(std::min(photo->references.size(), referencesShown))) {
            lines << "“" + qText(text).simplified() + "”";
        }
    }
    m_references->setText(lines.join('\n'));
    m_decoding.cancel();
    m_photo->setPhoto({});
    if (photo != nullptr && !photo->file.empty()) {
        m_decoding.run([file = photo->file] { return readPhoto(file).image; },
                       [this](const QImage& image) { m_photo->setPhoto(image); },
                       [this](const QString& failure) { m_references->setText(failure); });
    }
}

} // namespace cnm::inline studio_pages
