#include "studio/pages/explain/edits/regions_panel.h"

#include "widgets/painters/overlay_layout.h"

#include <QPainter>

namespace cnm::inline studio_pages {
namespace {

constexpr QSize cropSize(64, 48);

/// All of one size, so that the texts beside them line up.
QIcon cropOf(const QImage& photo, const Trace& trace, int region)
{
    const QImage part = photo.copy(regionRect(trace, region, photo.rect()).toAlignedRect() & photo.rect());
    QPixmap crop(2 * cropSize);
    crop.fill(Qt::transparent);
    const QRect place = fittedIn(part.size(), crop.rect()).toRect();
    QPainter(&crop).drawImage(place, part.scaled(place.size(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    QIcon icon(crop);
    icon.addPixmap(crop, QIcon::Selected);
    return icon;
}

int regionOf(const QListWidgetItem* row)
{
    return row->data(Qt::UserRole).toInt();
}

} // namespace

RegionsPanel::RegionsPanel(Playback* playback, WhatIf* whatIf)
    : m_playback(playback), m_note(faintLabel({}, QFont::DemiBold)),
      m_list(named(new QListWidget, tr("A caption about each region")))
{
    m_list->setIconSize(cropSize);
    m_list->setWordWrap(true);
    m_list->setSpacing(2);
    makeBare(*m_list);
    m_list->setMouseTracking(true);
    addTo(withoutMargins<QVBoxLayout>(this), {m_note, {m_list, 1}});

    const auto open = [whatIf](const QListWidgetItem* row) { whatIf->describe(regionOf(row)); };
    connect(m_list, &QListWidget::itemClicked, this, open);
    connect(m_list, &QListWidget::itemActivated, this, open);
    connect(m_list, &QListWidget::itemEntered, playback,
            [playback](const QListWidgetItem* row) { playback->setHoveredRegion(regionOf(row)); });
    connect(playback, &Playback::traceChanged, this, [this, whatIf] {
        for (int index = 0; index < m_list->count(); ++index) {
            m_list->item(index)->setSelected(whatIf->edits().described == regionOf(m_list->item(index)));
        }
    });
    clear();
}

void RegionsPanel::setPhoto(const QImage& photo)
{
    m_photo = photo;
    clear();
}

void RegionsPanel::clear()
{
    m_describing.cancel();
    m_terms.reset();
    m_list->clear();
    m_note->setText(tr("Open a photo to get a caption about each of its regions."));
}

QListWidgetItem* RegionsPanel::addRow(const Trace& trace, int region)
{
    auto* row = new QListWidgetItem(cropOf(m_photo, trace, region), regionName(trace, region) + "\n…", m_list);
    row->setData(Qt::UserRole, region);
    return row;
}

void RegionsPanel::describeAll(CaptionService& service, const ModelChoice& modelChoice, CaptionRequest request)
{
    const Trace& trace = *m_playback->frame().trace;
    request.edits = trace.edits;
    request.edits.describe(std::nullopt);
    const std::tuple terms(modelChoice, request.beamWidth, request.ownNames, request.edits);
    if (m_terms == terms) {
        return;
    }
    clear();
    m_terms = terms;
    const auto downloading = [this](const Progress& progress) { m_note->setText(textOfProgress(progress)); };
    for (int region = 0; region < std::ssize(trace.regions); ++region) {
        if (!canDescribe(trace, region) || trace.edits.hiddenRegions.contains(region)) {
            continue;
        }
        request.edits.describe(region);
        const auto show = [this, row = addRow(trace, region), name = regionName(trace, region)](
                              const std::shared_ptr<const Trace>& about, const QString& failure) {
            row->setText(name + '\n' + (about ? qText(about->sentence()) : failure));
            if (!about) {
                m_terms.reset();
            }
        };
        service.submit(m_describing.token(), {modelChoice, {request}, show, downloading});
    }
    m_note->setText(m_list->count() > 0
                        ? tr("Every region, described. Click one here or on the photo, or draw your own (Ctrl+B).")
                        : tr("This model cannot write about one region. The default model can."));
}

} // namespace cnm::inline studio_pages
