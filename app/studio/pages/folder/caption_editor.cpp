#include "studio/pages/folder/caption_editor.h"

#include "photo/photo.h"
#include "studio/common/background.h"
#include "widgets/controls/controls.h"

#include <QDateTime>
#include <QKeyEvent>
#include <QListWidget>
#include <QPlainTextEdit>

namespace cnm::inline studio_pages {

class CaptionEditor::Correction : public QUndoCommand {
public:
    Correction(CaptionEditor& editor, size_t record, std::optional<std::string> caption)
        : QUndoCommand(CaptionEditor::tr("Caption")), m_editor(editor), m_record(record), m_other(std::move(caption))
    {
    }

    void undo() override { redo(); }

    void redo() override
    {
        m_editor.store(m_record, std::exchange(m_other, m_editor.m_model->folder().records.at(m_record).corrected));
        if (!std::exchange(m_isNew, false)) {
            Q_EMIT m_editor.revisited(m_record);
        }
    }

private:
    CaptionEditor& m_editor;
    size_t m_record;
    std::optional<std::string> m_other;
    bool m_isNew = true;
};

CaptionEditor::CaptionEditor(FolderModel* model)
    : m_model(model), m_photo(named(new PhotoView(new Playback(this)), tr("Photo"))), m_about(faintLabel()),
      m_text(named(new QPlainTextEdit, tr("Caption"))),
      m_alternatives(named(new QListWidget, tr("The model's captions")))
{
    m_decoder.setMaxThreadCount(1);
    m_photo->setMinimumSize(160, 100);
    m_about->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_text->setFixedHeight(58);
    m_text->setFont(sizedFont(font(), 14));
    m_text->setTabChangesFocus(true);
    m_text->installEventFilter(this);
    m_alternatives->setFixedHeight(92);
    m_alternatives->setFont(sizedFont(font(), 12));
    m_alternatives->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusProxy(m_text);
    auto* layout = withoutMargins<QVBoxLayout>(this, 4);
    layout->addWidget(m_photo, 1);
    layout->addWidget(m_about);
    layout->addWidget(m_text);
    layout->addWidget(faintLabel(tr("Other captions; click one to take it")));
    layout->addWidget(m_alternatives);

    const auto pick = [this](const QListWidgetItem* item) { correct(item->text().toStdString()); };
    connect(m_alternatives, &QListWidget::itemClicked, this, pick);
    connect(m_alternatives, &QListWidget::itemActivated, this, pick);
    connect(model, &FolderModel::dataChanged, this, [this](const QModelIndex& index) {
        if (m_model->recordAt(index) == m_record) {
            refresh();
        }
    });
    edit(std::nullopt);
}

void CaptionEditor::edit(std::optional<size_t> record)
{
    commit();
    m_record = record;
    setEnabled(record.has_value());
    m_photo->setPhoto({});
    refresh();
    m_decoder.clear();
    if (record) {
        const auto show = [this, record](const QImage& image) {
            m_record == record ? m_photo->setPhoto(image) : void();
        };
        inBackground(
            this, [file = m_model->folder().fileOf(*record)] { return readPhoto(file, 1280).image; }, show,
            [](const QString&) {}, &m_decoder);
    }
}

void CaptionEditor::commit()
{
    if (m_text->document()->isModified()) {
        m_text->document()->setModified(false);
        const std::string text = m_text->toPlainText().trimmed().toStdString();
        if (m_record && !(text.empty() && m_model->folder().records.at(*m_record).lacksCaption())) {
            correct(text);
        }
    }
}

void CaptionEditor::correct(const std::optional<std::string>& caption)
{
    if (m_record && caption != m_model->folder().records.at(*m_record).corrected) {
        m_history.push(new Correction(*this, *m_record, caption));
    }
}

void CaptionEditor::store(size_t record, const std::optional<std::string>& caption)
{
    PhotoRecord value = m_model->folder().records.at(record);
    value.corrected = caption;
    value.correctionTime = QDateTime::currentMSecsSinceEpoch();
    if (value.version.fingerprint.empty()) {
        value.version = PhotoVersion::of(m_model->folder().fileOf(record));
    }
    m_model->setRecord(record, value);
    try {
        appendToJournal(m_model->folder().journal(), {value});
    } catch (const Error& error) {
        Q_EMIT failed(
            tr("This caption lasts only until the window closes, so save it elsewhere. %1").arg(error.what()));
    }
}

void CaptionEditor::refresh()
{
    const PhotoRecord record = m_record ? m_model->folder().records.at(*m_record) : PhotoRecord();
    QStringList objects;
    std::ranges::transform(record.model.objects, std::back_inserter(objects), qText);
    QString about = objects.isEmpty() ? QString() : tr("Detected: %1").arg(objects.join(", "));
    if (!record.model.note.doubt.empty() && !record.corrected) {
        about = tr("No object was recognised, so the caption is mostly a guess");
    }
    m_about->setText(record.failure.empty() ? about : qText(record.failure));
    m_text->setPlaceholderText(record.isDeleted() ? tr("Deleted. Type a caption, or take one from below")
                                                  : tr("Type a caption; Enter goes to the next photo"));
    if (!m_text->document()->isModified() && m_text->toPlainText() != qText(record.caption())) {
        m_text->setPlainText(qText(record.caption()));
        m_text->moveCursor(QTextCursor::End);
    }
    QStringList alternatives;
    QStringList shown;
    std::ranges::transform(record.setAside, std::back_inserter(alternatives), qText);
    std::ranges::transform(record.model.alternatives, std::back_inserter(alternatives), qText);
    for (int row = 0; row < m_alternatives->count(); ++row) {
        shown << m_alternatives->item(row)->text();
    }
    if (shown != alternatives) {
        m_alternatives->clear();
        m_alternatives->addItems(alternatives);
    }
}

bool CaptionEditor::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::FocusOut) {
        commit();
    }
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) {
        return false;
    }
    const auto* key = static_cast<QKeyEvent*>(event);
    if (event->type() == QEvent::ShortcutOverride) {
        // With no typing to undo, the keys go to the menu's Undo and Redo.
        return (key->matches(QKeySequence::Undo) && !m_text->document()->isUndoAvailable()) ||
               (key->matches(QKeySequence::Redo) && !m_text->document()->isRedoAvailable());
    }
    if ((key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter) &&
        !key->modifiers().testFlag(Qt::ShiftModifier)) {
        commit();
        Q_EMIT nextRequested();
        return true;
    }
    return false;
}

} // namespace cnm::inline studio_pages
