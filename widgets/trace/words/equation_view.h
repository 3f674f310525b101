#pragma once

#include "widgets/painters/equations.h"
#include "widgets/painters/theme.h"
#include "widgets/trace/playback.h"

#include <QLabel>

namespace cnm::inline widgets_trace {

/// The equations of one part of the model, whose numbers follow the current word.
class EquationView : public QLabel {
public:
    explicit EquationView(Playback* playback) : m_playback(playback)
    {
        setAccessibleName(tr("Equations"));
        setTextFormat(Qt::RichText);
        setWordWrap(true);
        setAlignment(Qt::AlignTop);
        setFont(sizedFont(font(), 12));
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        connect(playback, &Playback::stateChanged, this, [this] { setPart(m_part); });
    }

    void setPart(std::optional<DiagramPart> part)
    {
        m_part = part;
        setText(part ? equationsOf(m_playback->frame(), *part) : QString());
    }

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { setFont(sizedFont(font(), std::clamp(width() / 52, 12, 18))); }

private:
    Playback* m_playback;
    std::optional<DiagramPart> m_part;
};

} // namespace cnm::inline widgets_trace
