#pragma once

#include "widgets/playback.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace cnm {

/// Names the model, and chooses the beam width, the decoder layer and the relation head.
class ModelPanel : public QWidget {
    Q_OBJECT

public:
    explicit ModelPanel(Playback* playback);

    [[nodiscard]] int beamWidth() const;

Q_SIGNALS:
    void beamWidthChanged();

private:
    void showTrace();

    Playback* m_playback;
    QLabel* m_identity;
    QComboBox* m_beam;
    QComboBox* m_layer;
    QComboBox* m_head;
};

} // namespace cnm
