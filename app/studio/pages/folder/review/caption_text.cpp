#include "studio/pages/folder/review/caption_text.h"

#include "widgets/painters/theme.h"

#include <QKeyEvent>
#include <QRegularExpression>

namespace cnm::inline studio_pages {

namespace {

bool isChoiceNumber(const QKeyEvent& key)
{
    return key.key() >= Qt::Key_1 && key.key() <= Qt::Key_9;
}

} // namespace

CaptionText::CaptionText()
{
    setAccessibleName(tr("Caption"));
    setTabChangesFocus(true);
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, &CaptionText::followCursor);
    connect(this, &QPlainTextEdit::selectionChanged, this, &CaptionText::followCursor);
}

void CaptionText::showCaption(const QString& caption)
{
    setWords({}, {}, 0);
    m_hasWords = false;
    setPlainText(caption);
    selectAll();
}

void CaptionText::setWords(std::vector<TextSpan> spans, std::vector<int> order, size_t marked)
{
    m_text = toPlainText();
    m_spans = std::move(spans);
    m_order = std::move(order);
    m_marked = marked;
    m_hasWords = true;
    m_chosen = noWord;
    m_isSelected = false;
    mark();
    followCursor();
}

void CaptionText::setPlainWords()
{
    static const QRegularExpression word(R"(\w+)", QRegularExpression::UseUnicodePropertiesOption);
    std::vector<TextSpan> spans;
    std::vector<int> order;
    for (const QRegularExpressionMatch& match : word.globalMatch(toPlainText())) {
        order.push_back(static_cast<int>(spans.size()));
        spans.push_back({match.capturedStart(), match.capturedEnd()});
    }
    setWords(std::move(spans), std::move(order), 0);
}

bool CaptionText::isAllSelected() const
{
    return textCursor().selectionStart() == 0 && textCursor().selectionEnd() == document()->characterCount() - 1;
}

QTextCursor CaptionText::cursorOver(int word) const
{
    QTextCursor cursor(document());
    cursor.setPosition(static_cast<int>(m_spans.at(word).start));
    cursor.setPosition(static_cast<int>(m_spans.at(word).end), QTextCursor::KeepAnchor);
    return cursor;
}

void CaptionText::mark()
{
    // The whole caption is selected most of the time, and its marks must still show.
    setStyleSheet(
        m_isSelected
            ? ""
            : "QPlainTextEdit { selection-background-color: rgba(70, 130, 240, 40); selection-color: palette(text); }");
    QList<QTextEdit::ExtraSelection> marks;
    QStringList words;
    for (const int word : std::span(m_order).first(m_marked)) {
        QTextCharFormat format;
        format.setBackground(QColor(255, 176, 32, 130));
        format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        format.setUnderlineColor(QColor(214, 110, 0));
        marks.append({cursorOver(word), format});
        words << marks.back().cursor.selectedText();
    }
    setExtraSelections(marks);
    setAccessibleDescription(words.isEmpty() ? QString() : tr("Doubtful: %1").arg(words.join(", ")));
}

void CaptionText::followCursor()
{
    if (!hasWords()) {
        return;
    }
    const TextSpan selected{textCursor().selectionStart(), textCursor().selectionEnd()};
    const auto around = std::ranges::find_if(
        m_spans, [&](TextSpan span) { return span.start <= selected.start && selected.end <= span.end; });
    const int word = around == m_spans.end() || isAllSelected() ? noWord : static_cast<int>(around - m_spans.begin());
    if (const bool isSelected = word != noWord && *around == selected;
        std::exchange(m_isSelected, isSelected) != isSelected) {
        mark();
    }
    if (std::exchange(m_chosen, word) != word) {
        Q_EMIT wordChosen();
    }
}

std::optional<QString> CaptionText::typedWord() const
{
    if (!m_isSelected || hasWords()) {
        return std::nullopt;
    }
    const QString text = toPlainText();
    const auto [start, end] = m_spans.at(m_chosen);
    const qsizetype length = text.size() - m_text.size() + end - start;
    const bool isConfined = length > 0 && text.startsWith(m_text.left(start)) && text.endsWith(m_text.mid(end));
    return isConfined ? std::optional(text.mid(start, length).simplified()) : std::nullopt;
}

// Past the last word the focus moves on, so that the keyboard is not trapped here.
bool CaptionText::stepThroughWords(int step)
{
    const auto current = m_isSelected ? std::ranges::find(m_order, m_chosen) : m_order.end();
    const auto next = (current == m_order.end() ? -1 : current - m_order.begin()) + step;
    if (!hasWords() || next < -1 || next >= std::ssize(m_order)) {
        return false;
    }
    next < 0 ? selectAll() : setTextCursor(cursorOver(m_order[next]));
    return next < 0 || m_isSelected; // A caption of one bare word has none to choose.
}

bool CaptionText::dependsOnWords(const QKeyEvent& key) const
{
    if (key.modifiers().testFlag(Qt::ControlModifier)) {
        return false;
    }
    const bool mayFixWord = key.modifiers().testFlag(Qt::AltModifier)
                                ? isChoiceNumber(key)
                                : !key.text().isEmpty() && textCursor().hasSelection() && !isAllSelected();
    return key.key() == Qt::Key_Tab || (mayFixWord && !document()->isModified());
}

bool CaptionText::event(QEvent* event)
{
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) {
        return QPlainTextEdit::event(event);
    }
    const auto* key = static_cast<QKeyEvent*>(event);
    if (event->type() == QEvent::KeyPress) {
        if (!hasWords() && dependsOnWords(*key)) {
            Q_EMIT wordsNeeded();
        }
        const bool isTab = key->key() == Qt::Key_Tab || key->key() == Qt::Key_Backtab;
        return (isTab && !key->modifiers().testFlag(Qt::ControlModifier) &&
                stepThroughWords(key->key() == Qt::Key_Tab ? 1 : -1)) ||
               QPlainTextEdit::event(event);
    }
    if (key->key() == Qt::Key_Escape && (!isAllSelected() || document()->isModified())) {
        event->accept();
        return true;
    }
    // These go to the menus: Undo and Redo while there is no typing to undo, and the keys that X11 would take for
    // deleting.
    const bool isForMenu = (key->matches(QKeySequence::Undo) && !document()->isUndoAvailable()) ||
                           (key->matches(QKeySequence::Redo) && !document()->isRedoAvailable()) ||
                           key->key() == Qt::Key_PageDown || key->key() == Qt::Key_PageUp ||
                           (key->modifiers() == Qt::ControlModifier &&
                            QList<int>{Qt::Key_D, Qt::Key_K, Qt::Key_U, Qt::Key_Return}.contains(key->key()));
    return isForMenu || QPlainTextEdit::event(event);
}

void CaptionText::keyPressEvent(QKeyEvent* event)
{
    const bool isChoosing = event->modifiers().testFlag(Qt::AltModifier) || (m_isSelected && hasWords());
    if (isChoiceNumber(*event) && isChoosing) {
        Q_EMIT numberPressed(event->key() - Qt::Key_1);
    } else if (event->key() == Qt::Key_Escape) {
        Q_EMIT left();
        selectAll();
    } else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) &&
               !event->modifiers().testFlag(Qt::ShiftModifier)) {
        Q_EMIT entered();
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

void CaptionText::mouseReleaseEvent(QMouseEvent* event)
{
    QPlainTextEdit::mouseReleaseEvent(event);
    if (hasWords() && !textCursor().hasSelection() &&
        std::ranges::count(std::span(m_order).first(m_marked), m_chosen) > 0) {
        setTextCursor(cursorOver(m_chosen));
    }
}

void CaptionText::focusOutEvent(QFocusEvent* event)
{
    QPlainTextEdit::focusOutEvent(event);
    // Someone who comes back from a menu or another window types on where they were.
    if (event->reason() != Qt::ActiveWindowFocusReason && event->reason() != Qt::PopupFocusReason) {
        Q_EMIT left();
    }
}

} // namespace cnm::inline studio_pages
