#pragma once

#include "studio/common/page.h"
#include "widgets/trace/playback.h"
#include "widgets/trace/transport_bar.h"

class QGridLayout;
class QLabel;

namespace cnm::inline studio_pages {

/// Two to four pinned results side by side, on one timeline, with the words in which they differ marked.
class ComparePage : public Page {
    Q_OBJECT

public:
    static constexpr size_t maxPins = 4;

    explicit ComparePage(Workspace& workspace);

    [[nodiscard]] const std::vector<PinnedResult>& pins() const { return m_pins; }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    /// Returns what to tell the user.
    QString pin(const PinnedResult& result);
    void rebuild(const QString& note = {});
    QWidget* panelOf(size_t index, const std::vector<bool>& differs);

    std::vector<PinnedResult> m_pins;
    Playback* m_timeline;
    QGridLayout* m_panels;
    QLabel* m_hint;
    TransportBar* m_transport;
};

} // namespace cnm::inline studio_pages
