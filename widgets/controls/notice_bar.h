#pragma once

#include "widgets/controls/controls.h"

#include <QFrame>

namespace cnm::inline widgets_controls {

/// A message that does not block the window: a problem, or progress that can be cancelled. Hidden when there is none.
class NoticeBar : public QFrame {
    Q_OBJECT

public:
    /// Tests find it by `name`.
    explicit NoticeBar(const char* name = "");

    /// Each has its own colour and sign.
    enum class Tone : uint8_t { Problem, Note, Success };

    /// A problem.
    void showMessage(const QString& text, bool canRetry = false);
    void showNote(const QString& text) { showMessages({text}, Tone::Note); }
    void showSuccess(const QString& text) { showMessages({text}, Tone::Success); }
    /// Its first button asks for a retry, and its second dismisses it.
    void showOffer(const QString& text, const QString& accept, const QString& decline, Tone tone = Tone::Note);
    /// The first few, with the rest in a tooltip. Does nothing for none.
    void showMessages(const QStringList& messages, Tone tone = Tone::Problem);
    /// Runs `action`, and shows what it throws.
    void attempt(const std::function<void()>& action);
    /// A total of 0 means unknown.
    void showProgress(const QString& text, qint64 done, qint64 total);
    /// Empty when hidden.
    [[nodiscard]] QString text() const { return isHidden() ? QString() : m_text->text(); }
    [[nodiscard]] Tone tone() const { return m_tone; }

Q_SIGNALS:
    void cancelRequested();
    void retryRequested();
    void dismissed();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone = Tone::Note;
    QLabel* m_text;
    QProgressBar* m_progress;
    QPushButton* m_cancel;
    QPushButton* m_retry;
    QPushButton* m_dismiss;
};

} // namespace cnm::inline widgets_controls
