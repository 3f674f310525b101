#pragma once

#include "studio/common/lesson_step.h"
#include "studio/pages/lesson/slide_text.h"
#include "widgets/trace/comparison_view.h"
#include "widgets/trace/overview_view.h"
#include "widgets/trace/swap_view.h"

#include <QHBoxLayout>

namespace cnm::inline studio_pages {

/// One step of a lesson: its title, its captions, a view, and its text with the current values.
class LessonSlide : public QWidget {
    Q_OBJECT

public:
    /// Something on the slide that can be clicked or pointed at.
    struct Spot {
        enum Kind : uint8_t { Word, Region, Part, WhatIf, Back };
        Kind kind = Word;
        QRectF rect;
        QString name;
        int index = 0;
        size_t photo = 0; ///< Of a region.
    };

    LessonSlide();

    /// A step without traces shows its photo, and waits. `whatIfs` are those of whatIfsOf().
    void showStep(const LessonStep& step, const QString& place, const std::vector<KeptResult>& whatIfs = {});
    void showWaiting(const QString& reason);
    void setTexts(const std::string& title, const std::string& text, const QString& place);

    void setPlaying(bool plays);
    void togglePlaying() { setPlaying(!m_playbacks.empty() && !m_playbacks.front()->isPlaying()); }
    void stepWord(int offset);
    void restOn(int word);
    /// On the step's own word, or for a step that plays on its verb.
    void rest();
    void nextWhatIf();
    /// Paper has no buttons.
    void hideButtons() { m_buttons->hide(); }

    /// Of two that overlap, the later is meant.
    [[nodiscard]] std::vector<Spot> spots() const;
    void choose(const Spot& spot);

    /// Both are as on screen.
    [[nodiscard]] QString text() const { return m_text->text(); }
    [[nodiscard]] const TraceFrame& frame() const;
    /// At the word on show.
    [[nodiscard]] TraceFrame frameOfResult(size_t index) const;
    /// What restOn() would take to stay where it is.
    [[nodiscard]] int shownWord() const { return m_swap != nullptr ? m_swap->swap().column() : frame().word; }
    /// The slide in words.
    [[nodiscard]] QString description() const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void styleTexts();
    void fitText();
    void rebuild();
    void addColumns(QHBoxLayout& row, const std::vector<KeptResult>& results, LessonView view,
                    std::optional<DiagramPart> part);
    void addButtons();
    QWidget* columnOf(const KeptResult& result, const QString& title, LessonView view, DiagramPart part);
    void play(Playback& playback, const KeptResult& result, LessonView view) const;
    void fillText();

    LessonStep m_step;
    std::vector<KeptResult> m_whatIfs;
    size_t m_whatIf = 0;
    std::optional<OverviewBox> m_opened; ///< The part of the overview whose own view is on show.
    SlideText* m_title;
    QLabel* m_place;
    SlideText* m_text;
    int m_textHeight = 0; ///< The most that this step has needed, so that the photo rests while live values change.
    QWidget* m_buttons;
    QWidget* m_middle;
    std::vector<Playback*> m_playbacks;
    ComparisonView* m_comparison = nullptr;
    SwapView* m_swap = nullptr;
};

} // namespace cnm::inline studio_pages
