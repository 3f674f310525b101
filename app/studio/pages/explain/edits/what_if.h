#pragma once

#include "widgets/trace/playback.h"

#include <QUndoStack>

namespace cnm::inline studio_pages {

/// The edits to the caption on show, with undo. Each change is refused or announced.
class WhatIf : public QObject {
    Q_OBJECT

public:
    WhatIf(const Playback* playback, QObject* parent);

    [[nodiscard]] const Edits& edits() const { return m_edits; }
    [[nodiscard]] QUndoStack& history() { return m_history; }

    /// An edit at one word also keeps the words before it, or the search could rewrite them and move the edit.
    void setWeight(Module module, std::optional<float> weight, int word);
    void setMuted(Module module, bool isMuted, int word);
    void pointAt(std::optional<int> region, int word);

    void setHidden(int region, bool isHidden);
    void setErased(int region, bool isErased);
    /// As fractions of the photo. A model that can describe a region then writes about this one.
    void draw(const QRectF& box);
    void setLayout(const std::vector<Module>& layout);
    void setWords(const std::vector<std::string>& words, bool isWhole);
    void setRequired(const std::vector<std::string>& entries);
    void describe(std::optional<int> region);
    /// Shows a caption from elsewhere, which the next edit lets go of. It is no step to undo.
    void beginWith(const std::vector<std::string>& words);
    /// Can be undone, unlike forget().
    void reset();
    void forget();

Q_SIGNALS:
    void changed();
    void refused(const QString& reason);

private:
    class Change;

    void change(const QString& name, int word, const std::function<void(Edits&)>& apply);

    const Playback* m_playback;
    Edits m_edits;
    Edits m_given;
    QUndoStack m_history;
};

/// Such as "ATTRIBUTE muted · dog hidden".
QString describeEdits(const Trace& trace);

} // namespace cnm::inline studio_pages
