#pragma once

#include "studio/pages/explain/explanation.h"
#include "studio/pages/explain/swapping/cell_catalogue.h"
#include "widgets/controls/notice_bar.h"

class QLabel;
class QPushButton;

namespace cnm::inline studio_pages {

class AdapterFitter;

/// The matrix of backbones by attention types, with "Try all" and the fitting of adapters.
class SwapPanel : public QWidget {
    Q_OBJECT

public:
    explicit SwapPanel(Explanation& explanation);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void showChoice();
    /// Puts the scores back in place of the captions.
    void endTryAll();
    void addTried(const ModelChoice& modelChoice, const std::shared_ptr<const Trace>& trace, const QString& failure);
    void takeNewAdapters();
    void reload();
    void refresh();
    void toggleTryAll();
    void tryAll(bool downloads);
    void fitOrForget();

    Explanation& m_explanation;
    CellMatrix* m_matrix;
    QPushButton* m_tryAll;
    QPushButton* m_fit;
    QLabel* m_note;
    AdapterFitter* m_fitter;
    NoticeBar* m_offer;
    std::optional<CellCatalogue> m_catalogue;
    std::map<ModelChoice, std::pair<QString, QString>> m_tried; ///< A caption or a failure.
    size_t m_awaited = 0;
    bool m_isDownloading = false;
};

} // namespace cnm::inline studio_pages
