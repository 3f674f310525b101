#include "studio/pages/folder/review/caption_editor.h"

#include "folder/review.h"
#include "text/sentence.h"
#include "text/tokeniser.h"
#include "widgets/access/announcement.h"

#include <QCoreApplication>
#include <QKeyEvent>

namespace cnm::inline studio_pages {
namespace {

constexpr int largePanelWidth = 470;
constexpr std::chrono::seconds longestWaitForWords(10);

QString describeSource(WordChoice::Source source)
{
    switch (source) {
    case WordChoice::Source::Typed:
        return tr("you typed it for a photo like this");
    case WordChoice::Source::Name:
        return tr("matches the photo");
    default:
        return tr("the model considered it");
    }
}

} // namespace

CaptionEditor::CaptionEditor(const Workspace& workspace, FolderModel* model, ReviewHistory* history)
    : m_model(model), m_history(history), m_tracer(new PhotoTracer(workspace, this)), m_playback(new Playback(this)),
      m_photo(named(new PhotoView(m_playback), tr("Photo"))), m_panel(new QWidget),
      m_status(plainLabel({}, 13, QFont::DemiBold)), m_about(faintLabel()), m_text(new CaptionText),
      m_heading(faintLabel()), m_choices(named(new ChoiceList, tr("Choices")))
{
    m_photo->setMinimumSize(160, 70);
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_status->setWordWrap(false);
    m_about->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setFocusProxy(m_text);
    addTo(withoutMargins<QVBoxLayout>(m_panel, 4), {m_status, m_about, m_text, m_heading, m_choices});
    addTo(withoutMargins<QHBoxLayout>(this), {{m_photo, 1}, m_panel});
    setLarge(false);

    // Someone who runs through the cards does not want the networks to start on each.
    m_settling.setSingleShot(true);
    connect(&m_settling, &QTimer::timeout, this, &CaptionEditor::findWords);
    connect(m_tracer, &PhotoTracer::decoded, m_photo, &PhotoView::setPhoto);
    connect(m_text, &CaptionText::wordsNeeded, this, &CaptionEditor::awaitWords);
    connect(m_text, &CaptionText::wordChosen, this, &CaptionEditor::listChoices);
    connect(m_text, &CaptionText::numberPressed, this, &CaptionEditor::takeChoice);
    connect(m_text, &CaptionText::entered, this, &CaptionEditor::enter);
    connect(m_text, &CaptionText::left, this, &CaptionEditor::commit);
    connect(m_choices, &ChoiceList::taken, this, &CaptionEditor::takeChoice);
    connect(model, &FolderModel::recordChanged, this, [this](size_t record) {
        if (record == m_record) {
            refresh();
        }
    });
    edit(std::nullopt);
}

void CaptionEditor::setLarge(bool isLarge)
{
    auto* box = static_cast<QBoxLayout*>(layout());
    box->setDirection(isLarge ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    box->setSpacing(isLarge ? 16 : 6);
    m_panel->setMinimumWidth(isLarge ? largePanelWidth : 0);
    m_panel->setMaximumWidth(isLarge ? largePanelWidth : QWIDGETSIZE_MAX);
    m_text->setFont(sizedFont(font(), isLarge ? 21 : 15));
    m_text->setFixedHeight(isLarge ? 118 : 56);
    m_choices->setFont(sizedFont(font(), isLarge ? 15 : 12));
    m_choices->setMinimumHeight(60);
    m_choices->setMaximumHeight(isLarge ? QWIDGETSIZE_MAX : 108);
}

void CaptionEditor::edit(std::optional<size_t> record)
{
    commit();
    const bool wasTyping = m_text->hasFocus();
    m_record = record;
    m_trace.reset();
    setEnabled(record.has_value());
    m_photo->setPhoto({});
    m_tracer->setFile(record ? m_model->folder().fileOf(*record) : Path());
    m_text->showCaption({});
    refresh();
    if (record && wasTyping) { // The focus stays where it is, so nothing else would be said.
        announce(this, m_status->text() + ". " + m_text->toPlainText());
    }
}

// What is typed on the list or a button comes up to here, and belongs to the caption.
bool CaptionEditor::event(QEvent* event)
{
    if ((event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride) && !m_text->hasFocus()) {
        const auto* key = static_cast<QKeyEvent*>(event);
        const QChar letter = key->text().isEmpty() ? QChar() : key->text().front();
        const bool isTyping = !key->modifiers().testFlag(Qt::ControlModifier) &&
                              (key->modifiers().testFlag(Qt::AltModifier) ? letter.isDigit() : letter.isPrint());
        if (isTyping || (key->key() == Qt::Key_Escape && !m_text->isAllSelected())) {
            if (event->type() == QEvent::KeyPress) {
                m_text->setFocus();
                QCoreApplication::sendEvent(m_text, event);
            }
            event->accept();
            return true;
        }
    }
    return QWidget::event(event);
}

void CaptionEditor::showEvent(QShowEvent* /*event*/)
{
    if (!m_trace) {
        m_settling.start(0);
    }
}

void CaptionEditor::commit()
{
    if (m_text->document()->isModified()) {
        m_text->document()->setModified(false);
        const std::string text = m_text->toPlainText().trimmed().toStdString();
        m_text->showCaption({});
        if (m_record && text != current().sentence()) {
            m_history->change(tr("Caption"), {{*m_record, withCaption(current(), text)}});
        }
        refresh();
    }
}

void CaptionEditor::enter()
{
    const auto typed = m_text->typedWord();
    if (const size_t words = typed ? tokenise(typed->toStdString()).size() : 0;
        typed && words > 0 && words <= limits::wordsInName) {
        m_trace ? fixWord(*typed, true) : commit();
        return;
    }
    commit();
    if (m_record && current().review() == Review::Unreviewed) {
        m_history->change(tr("Approval"), {{*m_record, reviewed(current(), Review::Approved)}});
    }
    Q_EMIT finished();
}

void CaptionEditor::refresh()
{
    const QString caption = m_record ? qText(current().sentence()) : QString();
    if (!m_text->document()->isModified() && (m_text->toPlainText() != caption || caption.isEmpty())) {
        m_trace.reset();
        m_isTracing = false;
        m_tracer->cancel();
        m_text->showCaption(caption);
        m_settling.start(m_text->hasFocus() ? 0 : 400);
    }
    describe();
    listChoices();
}

void CaptionEditor::describe()
{
    const PhotoRecord record = m_record ? current() : PhotoRecord();
    QString status = qText(statusOf(record));
    if (m_record && !record.corrected && record.failure.empty() && !record.lacksCaption()) {
        status = status.isEmpty() ? tr("unreviewed") : tr("unreviewed, %1").arg(status);
    }
    m_status->setText(status.isEmpty() ? qText(record.name) : qText(record.name) + " · " + status);
    const QStringList objects = qTexts(record.model.objects);
    QString about = objects.isEmpty() ? QString() : tr("Detected: %1").arg(objects.join(", "));
    if (!record.model.note.doubt.empty() && !record.corrected) {
        about = tr("No object was recognised, so the caption is mostly a guess");
    }
    m_about->setText(record.failure.empty() ? about : qText(record.failure));
    m_about->setHidden(m_about->text().isEmpty());
    QString hint = m_record ? tr("Type a caption, or press Ctrl+G to caption all photos") : QString();
    if (record.isDeleted()) {
        hint = record.review() == Review::Decorative ? tr("Decorative, so it needs no caption")
                                                     : tr("Rejected. Type a caption, or take one from below");
    }
    m_text->setPlaceholderText(hint);
}

void CaptionEditor::findWords()
{
    if (!m_record || !isVisible() || m_trace || m_isTracing) {
        return;
    }
    if (const Words words = tokenise(current().caption());
        !words.empty() && words.size() <= maxCaptionWords && current().failure.empty()) {
        m_isTracing = true;
        m_tracer->trace({.prefix = words, .isExact = true}, [this](const auto& trace) {
            m_isTracing = false;
            takeTrace(trace);
        });
    } else {
        takeTrace(nullptr);
    }
}

// Later keys and clicks stay in their queue meanwhile, so they mean what they would have meant after a pause.
void CaptionEditor::awaitWords()
{
    commit();
    findWords();
    if (m_text->hasWords()) {
        return;
    }
    QEventLoop waiting;
    connect(this, &CaptionEditor::traced, &waiting, &QEventLoop::quit);
    QTimer::singleShot(longestWaitForWords, &waiting, &QEventLoop::quit);
    waiting.exec(QEventLoop::ExcludeUserInputEvents);
    if (!m_text->hasWords()) {
        takeTrace(nullptr);
    }
}

void CaptionEditor::takeTrace(const std::shared_ptr<const Trace>& trace)
{
    if (m_text->document()->isModified()) {
        return;
    }
    if (!trace) {
        m_text->setPlainWords();
        Q_EMIT traced();
        return;
    }
    m_trace = trace;
    m_typedNames = typedNamesFor(*trace, m_model->folder().records);
    const WordOrder order = wordsToCheck(*trace, m_typedNames, current());
    m_text->setWords(spansIn(m_text->toPlainText(), *trace), order.words, order.marked);
    listChoices();
    announce(this, m_text->hasFocus() ? m_text->accessibleDescription() : QString());
    Q_EMIT traced();
}

void CaptionEditor::listChoices()
{
    const int word = m_trace ? m_text->chosenWord() : CaptionText::noWord;
    QList<ChoiceList::Row> rows;
    if (word != CaptionText::noWord) {
        for (const WordChoice& choice : choicesFor(*m_trace, word, m_typedNames.at(word))) {
            const bool isEnding = choice.source == WordChoice::Source::Ending;
            rows.append(isEnding ? ChoiceList::Row{tr("End the caption after “%1”").arg(qText(choice.text))}
                                 : ChoiceList::Row{qText(choice.text), describeSource(choice.source)});
        }
        m_heading->setText(
            tr("In place of “%1”: press a number, or type a word and Enter").arg(qText(m_trace->words[word].text)));
        m_playback->setTrace(m_trace);
        m_playback->seek(word);
    } else {
        for (const std::string& other : m_record ? otherCaptionsOf(current()) : Words()) {
            rows.append({qText(other)});
        }
        m_heading->setText(m_trace ? tr("Tab chooses a word. Alt and a number takes a caption") : tr("Other captions"));
        m_playback->setTrace(nullptr);
    }
    if (m_choices->setRows(rows) && word != CaptionText::noWord) {
        announce(this, m_choices->spoken());
    }
}

void CaptionEditor::takeChoice(int choice)
{
    if (!m_record || choice >= m_choices->count()) {
        return;
    }
    const QString text = m_choices->textOf(choice);
    if (const int word = m_text->chosenWord(); m_trace && word != CaptionText::noWord) {
        // The choices are for the caption as it was, so other typing goes first.
        if (m_text->document()->isModified() && !m_text->typedWord()) {
            commit();
        } else if (const auto last = nounToEndOn(*m_trace, word); last && choice + 1 == m_choices->count()) {
            const QString caption = qText(current().sentence());
            m_text->document()->setModified(false);
            m_history->change(
                tr("Ending"),
                {{*m_record,
                  withCaption(current(),
                              asSentence(caption.left(spansIn(caption, *m_trace)[*last].end).toStdString()))}});
        } else {
            fixWord(text, false);
        }
    } else {
        commit();
        PhotoRecord record = current();
        setCaptionAside(record);
        m_history->change(tr("Caption"), {{currentIndex(), withCaption(record, text.toStdString())}});
    }
    m_text->setFocus();
}

void CaptionEditor::fixWord(const QString& replacement, bool isTyped)
{
    const int word = m_text->chosenWord();
    const QString before = qText(current().sentence());
    const QString fixed = replacedIn(before, spansIn(before, *m_trace).at(word), replacement);
    PhotoRecord record = withCaption(current(), fixed.toStdString());
    if (const auto name = typedNameOf(*m_trace, word, replacement.toStdString()); name && isTyped) {
        record.typedNames.push_back(*name);
    }
    m_text->document()->setModified(false);
    m_text->showCaption({});
    m_history->change(tr("Word"), {{currentIndex(), record}});
    refresh();
    announce(this, fixed);
}

} // namespace cnm::inline studio_pages
