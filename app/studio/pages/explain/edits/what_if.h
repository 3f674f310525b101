#pragma once

#include "widgets/painters/edit_description.h"
#include "widgets/trace/playback.h"

#include <QUndoStack>

namespace cnm::inline studio_pages {

/// Edits with the unedited run whose regions they name.
struct KeptEdits {
    Edits edits;
    std::shared_ptr<const Trace> run;
};

/// Each photo's edits, with undo. They are carried to whichever model and cell is running. Each change is refused or
/// announced.
class WhatIf : public QObject {
    Q_OBJECT

public:
    WhatIf(const Playback* playback, QObject* parent);

    /// The photo's edits, as far as the current run can take them. There are none until standOn().
    [[nodiscard]] const Edits& edits() const { return m_edits; }
    [[nodiscard]] QUndoStack& history() { return m_history; }

    /// An edit at one word also keeps the words before it, or the search could rewrite them and move the edit.
    void setWeight(Module module, std::optional<float> weight, int word);
    void setMuted(Module module, bool isMuted, int word);
    void pointAt(std::optional<int> region, int word);

    void setHidden(int region, bool isHidden);
    void toggleHidden(int region) { setHidden(region, !m_edits.hiddenRegions.contains(region)); }
    void setErased(int region, bool isErased);
    /// The box is in fractions of the photo. A model that can describe a region then writes about this one.
    void draw(const QRectF& box);
    void setLayout(const std::vector<Module>& layout);
    void setWords(const std::vector<std::string>& words, bool isWhole);
    void setRequired(const std::vector<std::string>& entries);
    void describe(std::optional<int> region);
    /// Shows a caption from elsewhere, which the next edit lets go of. It is no step to undo.
    void beginWith(const std::vector<std::string>& words);
    /// The other edits stay. It is a step of its own, which Undo takes back in turn.
    void takeBack(const EditInForce& edit);
    void reset()
    {
        change(tr("Reset"), everyWord, [](Edits& edits) { edits = {}; });
    }

    /// Brings back its edits and their history. An empty name is for what cannot be edited.
    void choosePhoto(const std::string& photo);
    /// Call it when the model, the cell or the beam width changes.
    void leaveRun();
    /// Gives the trace without edits, unless this run has it already. Neither of these announces a change.
    void standOn(const std::shared_ptr<const Trace>& unedited);
    /// Goes on without the edits, since this run has failed on them. The photo keeps them.
    void setAside() { m_edits = {}; }
    [[nodiscard]] const std::shared_ptr<const Trace>& unedited() const { return m_run; }
    /// Whether the photo has edits that this run cannot take.
    [[nodiscard]] bool leavesSomeOut() const;

    [[nodiscard]] KeptEdits keptFor(const std::string& photo) const;
    void keep(const std::string& photo, const KeptEdits& kept);

Q_SIGNALS:
    void changed();
    void refused(const QString& reason);
    /// The box is still to come, through draw().
    void drawingRequested();

private:
    struct History {
        std::vector<std::pair<QString, KeptEdits>> steps;
        size_t done = 0;
    };

    void push(const QString& name, size_t index);
    void carry();
    void change(const QString& name, int word, const std::function<void(Edits&)>& apply);

    const Playback* m_playback;
    std::map<std::string, History> m_photos;
    std::string m_photo;
    std::shared_ptr<const Trace> m_run;
    Edits m_edits;
    Edits m_given;
    QUndoStack m_history;
};

} // namespace cnm::inline studio_pages
