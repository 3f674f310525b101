#pragma once

#include "widgets/painters/candidates_painter.h"
#include "widgets/trace/choice_view.h"

namespace cnm::inline widgets_trace {

/// The likeliest next words as bars, with the one that the search chose marked.
class CandidatesView : public ChoiceView {
    Q_OBJECT

public:
    explicit CandidatesView(Playback* playback);

    [[nodiscard]] int partCount() const override { return static_cast<int>(rows().size()); }
    [[nodiscard]] QRectF partRect(int part) const override;
    [[nodiscard]] QString partName(int part) const override;

Q_SIGNALS:
    /// The words before the current one, and then the candidate unless it was to stop there.
    void chosen(const std::vector<std::string>& words, bool isWhole);

protected:
    void paintParts(QPainter& painter, const Theme& theme) override;
    void choose(int part) override;

private:
    [[nodiscard]] std::vector<Candidate> rows() const { return candidatesAt(frame()); }
};

} // namespace cnm::inline widgets_trace
