// What the Explain page brings back at the next start.
#include "studio/pages/explain/explain_page.h"

#include "base/files.h"
#include "base/json/json.h"
#include "export/figure_files.h"
#include "export/model_names.h"
#include "studio/common/kept_json.h"
#include "studio/pages/explain/model_panel.h"
#include "studio/pages/explain/photos/photo_shelf.h"
#include "studio/pages/explain/side_panel.h"
#include "studio/pages/live/live_stage.h"
#include "trace/trace_json.h"

#include <QSplitter>

namespace cnm::inline studio_pages {
namespace {

Path pastedFile(const Path& session, const std::string& name)
{
    return session.parent_path() / Path(name + ".png").filename();
}

/// One that does not open now is listed all the same, since its drive may only be unplugged.
PhotoEntry restoredEntry(const Json& json, const Path& session)
{
    const std::string identity = json.at("photo");
    const bool isPasted = json.value("pasted", false);
    const Path file = isPasted ? pastedFile(session, identity) : Path(identity);
    try {
        return isPasted
                   ? PhotoEntry{.name = tr("Pasted photo"), .pasted = readPhoto(file).image, .pastedName = identity}
                   : entryOfFile(file);
    } catch (const Error&) {
        return {qText(file.filename()), file};
    }
}

} // namespace

void ExplainPage::start(const std::vector<Path>& paths)
{
    if (isVisibleTo(window())) { // Otherwise a button has the focus, or the strip, which would choose its first photo.
        m_live->setFocus();
    }
    m_shelf->listExamples();
    m_session->restore([this](const Json& json) { restoreSession(json); });
    if (std::ranges::all_of(paths, &LiveStage::takes)) {
        m_shelf->strip().choose(m_photoToRestore);
    } else {
        m_wordToRestore.reset();
    }
    if (!paths.empty()) {
        m_shelf->open(paths);
    }
    connect(&m_shelf->strip(), &PhotoStrip::entriesChanged, m_session, &SessionFile::touch);
    connect(m_side, &SidePanel::viewChanged, m_session, &SessionFile::touch);
    connect(m_splitter, &QSplitter::splitterMoved, m_session, &SessionFile::touch);
    connect(m_playback, &Playback::stateChanged, m_session, [this, wasPlaying = false]() mutable {
        if (!std::exchange(wasPlaying, m_playback->isPlaying()) || !wasPlaying) {
            m_session->touch();
        }
    });
}

Json ExplainPage::session() const
{
    Json photos = Json::array();
    for (const PhotoEntry& entry : m_shelf->strip().entries()) {
        if (entry.cardCaption || entry.wordToShow || entry.isFrame) {
            continue;
        }
        Json& photo = photos.emplace_back(
            Json{{"photo", entry.identity()}, {"example", entry.isExample()}, {"pasted", entry.file.empty()}});
        if (const Path file = pastedFile(m_session->path(), entry.pastedName);
            entry.file.empty() && !holdsSomething(file)) {
            writeFileAtomically(file, encoded(photoFromImage(entry.pasted).image, "png", 80).toStdString(),
                                forOwnerOnly);
        }
        if (const auto [edits, run] = m_whatIf->keptFor(entry.identity()); edits != Edits()) {
            photo["edits"] = editsToJson(edits);
            photo["run"] = traceAsJson(*run);
        }
    }
    const bool isAtRest = m_playback->frame().trace && !m_playback->isPlaying();
    return {{"photos", photos},
            {"chosen", m_explanation->hasPhoto() ? entry().identity() : m_photoToRestore},
            {"word", isAtRest ? m_playback->frame().word : m_wordToRestore.value_or(-1)},
            {"model", modelChoiceToJson(m_explanation->workingChoice())},
            {"beam_width", m_modelPanel->beamWidth()},
            {"tab", m_side->view()},
            {"split", m_isSplitByHand ? m_splitter->saveState().toBase64().toStdString() : ""}};
}

void ExplainPage::restoreSession(const Json& json)
{
    std::vector<PhotoEntry> entries;
    for (const Json& photo : json.at("photos")) {
        if (!photo.value("example", false)) {
            entries.push_back(restoredEntry(photo, m_session->path()));
        }
        if (photo.contains("edits")) {
            const KeptEdits kept{editsFromJson(photo["edits"], m_session->path()),
                                 std::make_shared<const Trace>(traceFromJson(photo.at("run"), m_session->path()))};
            requireRegionsExist(kept.edits, kept.run->regions.size() + kept.edits.drawn.size());
            m_whatIf->keep(photo.at("photo"), kept);
        }
    }
    m_shelf->strip().list(entries);
    m_photoToRestore = json.at("chosen");
    if (const int word = json.at("word"); word >= 0) {
        m_wordToRestore = word;
    }
    m_modelPanel->setBeamWidth(json.at("beam_width"));
    restoreModel(json);
    m_side->showView(json.value("whole_model", false) ? SideView::Why
                                                      : std::min(json.at("tab").get<SideView>(), SideView::Equations));
    m_isSplitByHand = m_splitter->restoreState(QByteArray::fromBase64(json.value("split", "").c_str()));
}

void ExplainPage::restoreModel(const Json& json)
{
    const bool wasAbsent = json.contains("absent_model");
    const Json& stored = json.at(wasAbsent ? "absent_model" : "model");
    const ModelChoice last = modelChoiceFromJson(stored);
    if (m_explanation->modelChoice() != ModelChoice() || last == ModelChoice()) {
        return; // The command line's goes first.
    }
    try {
        findModelFiles(last);
        m_modelPanel->choose(titleOfModel(last.model), last.model);
        m_explanation->swapTo(last);
    } catch (const Error& error) {
        m_session->await("model", stored, modelChoiceToJson({}));
        if (!wasAbsent) {
            m_shelf->reportBadFile(
                tr("The default model stands in for the one that you used last. %1").arg(error.what()));
        }
    }
}

void ExplainPage::removePaste(const PhotoEntry& entry) const
{
    if (std::error_code ignored; entry.file.empty() && !m_session->path().empty()) {
        std::filesystem::remove(pastedFile(m_session->path(), entry.pastedName), ignored);
    }
}

} // namespace cnm::inline studio_pages
