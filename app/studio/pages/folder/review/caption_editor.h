#pragma once

#include "studio/pages/folder/review/caption_text.h"
#include "studio/pages/folder/review/choice_list.h"
#include "studio/pages/folder/review/photo_tracer.h"
#include "studio/pages/folder/review/review_history.h"
#include "widgets/trace/photo/photo_view.h"

namespace cnm::inline studio_pages {

/// One photo of the folder with its caption to correct. It lists other captions, or other words for the one that is
/// chosen.
class CaptionEditor : public QWidget {
    Q_OBJECT

public:
    CaptionEditor(const Workspace& workspace, FolderModel* model, ReviewHistory* history);

    /// Commits what was typed for the photo before.
    void edit(std::optional<size_t> record);
    [[nodiscard]] std::optional<size_t> record() const { return m_record; }
    void commit();

    /// With the photo beside the caption, in place of above it.
    void setLarge(bool isLarge);
    /// Under the list.
    void addControls(QLayout* controls) { static_cast<QBoxLayout*>(m_panel->layout())->addLayout(controls); }
    void prepare(size_t record) { m_tracer->prepare(m_model->folder().fileOf(record)); }

Q_SIGNALS:
    /// Enter was pressed on the caption as a whole.
    void finished();
    /// Its words can be chosen from now on.
    void traced();

protected:
    bool event(QEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    /// Past the end without a record, so that at() throws.
    [[nodiscard]] size_t currentIndex() const { return m_record.value_or(m_model->folder().records.size()); }
    [[nodiscard]] const PhotoRecord& current() const { return m_model->folder().records.at(currentIndex()); }
    void refresh();
    void describe();
    void findWords();
    void awaitWords();
    void takeTrace(const std::shared_ptr<const Trace>& trace);
    void listChoices();
    void takeChoice(int choice);
    void fixWord(const QString& replacement, bool isTyped);
    void enter();

    FolderModel* m_model;
    ReviewHistory* m_history;
    PhotoTracer* m_tracer;
    Playback* m_playback;
    PhotoView* m_photo;
    QWidget* m_panel;
    QLabel* m_status;
    QLabel* m_about;
    CaptionText* m_text;
    QLabel* m_heading;
    ChoiceList* m_choices;
    QTimer m_settling;

    bool m_isTracing = false;
    std::optional<size_t> m_record;
    std::shared_ptr<const Trace> m_trace;               ///< Of the caption on show, or null.
    std::vector<std::vector<std::string>> m_typedNames; ///< For each of its words.
};

} // namespace cnm::inline studio_pages
