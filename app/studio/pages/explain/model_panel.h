#pragma once

#include "widgets/trace/playback.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace cnm::inline studio_pages {

/// Chooses the model, the beam width, the decoder layer and the relation head.
class ModelPanel : public QWidget {
    Q_OBJECT

public:
    /// `model` is anything that findModel() takes.
    ModelPanel(Playback* playback, const std::string& model);

    [[nodiscard]] std::string model() const;
    [[nodiscard]] int beamWidth() const;
    void setBeamWidth(int width);

    /// Adds the model to the list unless it is there, and chooses it.
    void choose(const QString& title, const std::string& model);

Q_SIGNALS:
    void modelChanged();
    void beamWidthChanged();

private:
    void showTrace();
    void browse();

    Playback* m_playback;
    QComboBox* m_model;
    QLabel* m_identity;
    QComboBox* m_beam;
    QComboBox* m_layer;
    QComboBox* m_head;
};

} // namespace cnm::inline studio_pages
