#pragma once

#include "widgets/painters/account_painter.h"
#include "widgets/trace/frame_view.h"

namespace cnm::inline widgets_trace {

/// Why the current word won. Its parts are that word and the runner-up.
class AccountView : public FrameView {
public:
    explicit AccountView(Playback* playback) : FrameView(playback)
    {
        setAccessibleName(tr("Why this word"));
        setToolTip(plainTooltip(tr("A word's score is its habit, which comes from the earlier words, plus what each "
                                   "region adds. One point more makes it 2.7 times as likely.")));
        setMinimumHeight(76);
    }

    [[nodiscard]] int partCount() const override { return static_cast<int>(contendersAt(frame()).size()); }
    [[nodiscard]] QRectF partRect(int part) const override { return contenderRect(part, rect()); }
    [[nodiscard]] QString paintedText() const override { return frame().trace ? accountVerdict(frame()) : QString(); }

    [[nodiscard]] QString partName(int part) const override
    {
        const Candidate word = contendersAt(frame()).at(part);
        const QString name = candidateText(word) + ", " + percent(word.probability);
        return word.account ? tr("%1: habit %2, %3")
                                  .arg(name, QString::number(word.account->habit, 'f', 1),
                                       regionTerms(*frame().trace, *word.account))
                            : name;
    }

protected:
    void paintFrame(QPainter& painter, const Theme& theme) override { paintAccount(painter, theme, frame(), rect()); }
};

} // namespace cnm::inline widgets_trace
