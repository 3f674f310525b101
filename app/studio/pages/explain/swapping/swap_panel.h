#pragma once

#include "studio/pages/explain/explanation.h"
#include "studio/pages/explain/swapping/cell_catalogue.h"
#include "widgets/controls/notice_bar.h"
#include "widgets/trace/swap_view.h"

namespace cnm::inline studio_pages {

class AdapterFitter;
class BackboneList;

/// Lists the backbones with their captions. Choosing one, or an attention type, sets it beside the one before.
class SwapPanel : public QWidget {
    Q_OBJECT

public:
    explicit SwapPanel(Explanation& explanation);

    /// What the picture shows, without edits: the result before and the one after, the chosen one alone, or none.
    [[nodiscard]] std::vector<KeptResult> results() const;
    /// Of their aligned captions, the one on show.
    [[nodiscard]] int column() const;

protected:
    void showEvent(QShowEvent* /*event*/) override { followExplanation(); }
    void changeEvent(QEvent* event) override;

private:
    struct Attempt {
        std::shared_ptr<const Trace> trace;
        QString failure;

        /// The trace of the photo on screen has no feature map, and serves only until a survey has one.
        [[nodiscard]] bool isOver() const
        {
            return !failure.isEmpty() || (trace && trace->featureMap.size.cells() > 0);
        }
    };

    void layOut();
    void followExplanation();
    void choose(const std::string& backbone, const std::string& attention);
    void setCompares(bool compares);
    void reload();
    void survey(bool downloads);
    void takeSurveyed(const ModelChoice& modelChoice, const std::shared_ptr<const Trace>& trace,
                      const QString& failure);
    void endSurvey();
    void refresh();
    void showRows();
    void showResults();
    [[nodiscard]] bool drawsWhatPlays() const;
    void restOnWord();
    void followWord();
    void fillMore(QMenu& menu);
    [[nodiscard]] QString note() const;
    [[nodiscard]] std::vector<ModelChoice> shownChoices() const;
    /// Null for a model that reads features of its own.
    [[nodiscard]] const SwapCell* chosenCell() const;
    /// Of the chosen attention type: those that have a row, or else those that go under More.
    [[nodiscard]] std::vector<SwapCell> backboneCells(bool areListed) const;

    Explanation& m_explanation;
    QLabel* m_prompt;
    QPushButton* m_switch;
    std::vector<QPushButton*> m_attentions;
    BackboneList* m_list;
    QPushButton* m_download;
    QPushButton* m_more;
    SwapView* m_view;
    QLabel* m_note;
    AdapterFitter* m_fitter;
    NoticeBar* m_downloadNotice;

    std::optional<CellCatalogue> m_catalogue;
    std::map<ModelChoice, Attempt> m_attempts; ///< For the photo on show.
    std::set<ModelChoice> m_awaited;
    std::optional<ModelChoice> m_before;
    ModelChoice m_now;
    bool m_compares = false;
    std::vector<std::shared_ptr<const Trace>> m_drawn;
};

} // namespace cnm::inline studio_pages
