#pragma once

#include "studio/common/caption_service.h"
#include "studio/pages/explain/edits/what_if.h"
#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

/// A caption about each region of the photo. A click opens it with its trace.
class RegionsPanel : public QWidget {
    Q_OBJECT

public:
    RegionsPanel(Playback* playback, WhatIf* whatIf);

    void setPhoto(const QImage& photo);

    /// For the regions of the trace on show, which `request` gave. Rows that are up to date stay.
    void describeAll(CaptionService& service, const ModelChoice& modelChoice, CaptionRequest request);

protected:
    void leaveEvent(QEvent* /*event*/) override { m_playback->setHoveredRegion(noRegion); }

private:
    void clear();
    QListWidgetItem* addRow(const Trace& trace, int region);

    Playback* m_playback;
    QLabel* m_note;
    QListWidget* m_list;
    QImage m_photo;
    /// What the rows were made from: the cell, the beam width, the user's names and the edits that were kept.
    std::optional<std::tuple<ModelChoice, int, std::vector<std::string>, Edits>> m_terms;
    Job m_describing;
};

} // namespace cnm::inline studio_pages
