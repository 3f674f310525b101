#pragma once

#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

/// Chooses the model and the beam width.
class ModelPanel : public QWidget {
    Q_OBJECT

public:
    /// `model` is anything that findModel() takes.
    explicit ModelPanel(const std::string& model);

    [[nodiscard]] std::string model() const { return m_model->currentData().toString().toStdString(); }
    [[nodiscard]] int beamWidth() const { return m_beam->currentData().toInt(); }
    void setBeamWidth(int width);
    /// It is not on this panel, and wants a place beside the beam.
    [[nodiscard]] QWidget* beamChooser() const { return m_beam; }
    /// Says which backbone and attention type were swapped in.
    void nameCell(const QString& title) { m_cell->setText(title); }
    void browse();

    /// Adds the model to the list unless it is there, and chooses it.
    void choose(const QString& title, const std::string& model);

Q_SIGNALS:
    void modelChanged();
    void beamWidthChanged();

private:
    QComboBox* m_model;
    QLabel* m_cell;
    QComboBox* m_beam;
};

} // namespace cnm::inline studio_pages
