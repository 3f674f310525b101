#pragma once

#include "widgets/equations.h"
#include "widgets/playback.h"
#include "widgets/theme.h"

#include <QLabel>

namespace cnm {

/// The equations of one part of the diagram, whose numbers follow the current word.
class EquationView : public QLabel {
public:
    explicit EquationView(Playback* playback) : m_playback(playback)
    {
        setAccessibleName(tr("Equations"));
        setTextFormat(Qt::RichText);
        setWordWrap(true);
        setAlignment(Qt::AlignTop);
        setFont(sizedFont(font(), 12));
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        connect(playback, &Playback::stateChanged, this, [this] { setPart(m_part); });
    }

    void setPart(std::optional<DiagramPart> part)
    {
        m_part = part;
        setText(part ? "<b>" + partTitle(*part) + "</b>" + equationsOf(m_playback->frame(), *part) : QString());
    }

private:
    Playback* m_playback;
    std::optional<DiagramPart> m_part;
};

} // namespace cnm
