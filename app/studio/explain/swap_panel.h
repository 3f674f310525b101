#pragma once

#include "studio/explain/cell_catalogue.h"

class QLabel;
class QPushButton;

namespace cnm {

class AdapterFitter;

/// The matrix of backbones by attention types, with "Try all" and the fitting of adapters.
class SwapPanel : public QWidget {
    Q_OBJECT

public:
    SwapPanel();

    void showCell(const Cell& cell, int beamWidth);

    /// Puts the scores back in place of the captions.
    void endSurvey();
    void addSurveyed(const Cell& cell, const QString& caption, const QString& failure);

Q_SIGNALS:
    void chosen(const cnm::Cell& cell);
    void surveyRequested(const std::vector<cnm::Cell>& cells);
    void surveyCancelled();
    void adaptersChanged();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void reload();
    void refresh();
    void toggleSurvey();
    void fitOrForget();

    CellMatrix* m_matrix;
    QPushButton* m_survey;
    QPushButton* m_fit;
    QLabel* m_note;
    AdapterFitter* m_fitter;
    Cell m_cell;
    int m_beamWidth = 0;
    std::optional<CellCatalogue> m_catalogue;
    std::map<Cell, std::pair<QString, QString>> m_surveyed; ///< A caption or a failure.
    size_t m_awaited = 0;
};

} // namespace cnm
