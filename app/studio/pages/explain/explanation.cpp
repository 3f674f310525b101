#include "studio/pages/explain/explanation.h"

#include "folder/photo_request.h"
#include "text/tokeniser.h"
#include "trace/trace_json.h"
#include "widgets/painters/theme.h"

namespace cnm::inline studio_pages {
namespace {

bool hasAblation(const Trace& trace)
{
    return trace.words.empty() || !trace.words.front().ablation.regions.empty();
}

} // namespace

Explanation::Explanation(CaptionService& service, ModelChoice& modelChoice, QObject* parent)
    : QObject(parent), m_service(service), m_modelChoice(modelChoice), m_workingChoice(modelChoice)
{
    connect(&service, &CaptionService::engineFailed, this, &Explanation::recoverFrom);
    connect(this, &Explanation::surveyOutdated, this, &Explanation::cancelSurvey);
    connect(&m_whatIf, &WhatIf::changed, this, [this] {
        m_awaited = Awaited::LastEdit;
        findTrace();
    });
}

CaptionRequest Explanation::request() const
{
    return withPhoto({.beamWidth = m_beamWidth, .photoKey = std::to_string(m_key), .ownNames = m_service.ownNames()},
                     m_entry.file.empty() ? m_entry.name.toStdString() : m_entry.file.string(), m_photo);
}

KeptResult Explanation::result() const
{
    Trace shown = *m_playback.frame().trace;
    shown.image = m_entry.savedTrace ? shown.image : request().image; // An example's stored trace has no folder.
    const auto trace = std::make_shared<const Trace>(std::move(shown));
    return {.photo = m_photo.image,
            .trace = trace,
            .modelChoice = m_entry.savedTrace ? shippedChoiceOf(*trace) : m_workingChoice,
            .unedited = trace->edits == Edits() ? nullptr : m_whatIf.unedited()};
}

void Explanation::showPhoto(int key, const PhotoEntry& entry, const Photo& photo)
{
    m_key = key;
    m_entry = entry;
    m_photo = photo;
    m_cardWords = tokenise(entry.cardCaption.value_or(""));
    m_awaited = Awaited::Nothing;
    m_whatIf.choosePhoto(entry.savedTrace ? "" : entry.identity());
    if (entry.cardCaption) { // Its earlier edits are then a Redo away.
        const QSignalBlocker quiet(m_whatIf);
        m_whatIf.history().setIndex(0);
    }
    m_playback.setTrace(nullptr);
    Q_EMIT surveyOutdated();
    findTrace();
    if (entry.wordToShow) {
        m_playback.restOn(*entry.wordToShow);
    }
}

void Explanation::swapTo(ModelChoice modelChoice)
{
    m_modelChoice = std::move(modelChoice);
    m_awaited = Awaited::Nothing;
    m_whatIf.leaveRun();
    Q_EMIT choiceChanged();
    findTrace();
}

void Explanation::openModel(const std::string& model)
{
    m_modelChoice = m_workingChoice = {model};
    m_playback.setTrace(nullptr);
    startAfresh();
}

void Explanation::startAfresh()
{
    m_traces.clear();
    Q_EMIT surveyOutdated();
    swapTo(m_modelChoice);
}

void Explanation::setBeamWidth(int width)
{
    m_beamWidth = width;
    m_playback.setTrace(nullptr);
    Q_EMIT surveyOutdated();
    swapTo(m_modelChoice);
}

void Explanation::setOwnNames(const std::vector<std::string>& names)
{
    if (names != m_service.ownNames()) {
        m_service.setOwnNames(names);
        startAfresh();
    }
}

void Explanation::setWantsAblation(bool wantsAblation)
{
    const auto& trace = m_playback.frame().trace;
    const bool hasIt = trace && hasAblation(*trace) && m_awaited == Awaited::Nothing;
    if (!std::exchange(m_wantsAblation, wantsAblation) && wantsAblation && !hasIt) {
        findTrace();
    }
}

void Explanation::pauseDownload()
{
    m_request.cancel();
    recoverFrom(tr("The download is paused. It continues from where it stopped."));
}

void Explanation::survey(const std::vector<ModelChoice>& modelChoices, bool mayDownload)
{
    cancelSurvey();
    CaptionRequest wanted = request();
    wanted.mapsFeatures = true;
    for (const ModelChoice& modelChoice : modelChoices) {
        const auto done = [this, modelChoice](const std::shared_ptr<const Trace>& trace, const QString& failure) {
            if (trace) {
                m_traces[{m_key, m_beamWidth, modelChoice}] = trace;
            }
            Q_EMIT surveyed(modelChoice, trace, failure);
        };
        m_service.submit(m_survey.token(), {.modelChoice = modelChoice,
                                            .requests = {wanted},
                                            .done = done,
                                            .downloading = std::bind_front(&Explanation::surveyDownloading, this),
                                            .urgency = Urgency::Survey,
                                            .mayDownload = mayDownload});
    }
}

void Explanation::findTrace()
{
    if (!hasPhoto()) {
        return;
    }
    m_request.cancel();
    Q_EMIT changed();
    if (m_entry.savedTrace) {
        if (m_playback.frame().trace != m_entry.savedTrace) {
            m_playback.setTrace(m_entry.savedTrace);
        }
        return;
    }
    CaptionRequest wanted = request();
    wanted.edits = m_whatIf.edits();
    wanted.measuresAblation = m_wantsAblation;
    if (const auto known = wanted.edits == Edits() ? knownTrace() : nullptr) {
        take(known);
        if (!m_wantsAblation || hasAblation(*known) || m_whatIf.edits() != Edits()) {
            return;
        }
    }
    m_awaited = std::max(m_awaited, Awaited::Trace);
    Q_EMIT waiting(tr("Loading the model…"));
    m_service.submit(m_request.token(), {.modelChoice = m_modelChoice,
                                         .requests = {wanted},
                                         .done = [this](const auto& trace, const QString&) { take(trace); },
                                         .downloading = std::bind_front(&Explanation::downloading, this),
                                         .looking = std::bind_front(&Explanation::looking, this),
                                         .halted = std::bind_front(&Explanation::recoverFrom, this)});
}

std::shared_ptr<const Trace> Explanation::knownTrace()
{
    if (const auto known = m_traces.find({m_key, m_beamWidth, m_modelChoice}); known != m_traces.end()) {
        return known->second;
    }
    if (m_modelChoice == ModelChoice() && m_beamWidth == defaultBeamWidth && m_entry.isExample() &&
        m_service.ownNames().empty()) {
        try {
            return std::make_shared<const Trace>(readTrace(m_entry.storedTrace));
        } catch (const Error& error) {
            Q_EMIT troubled(error.what());
        }
    }
    return nullptr;
}

void Explanation::take(const std::shared_ptr<const Trace>& trace)
{
    m_workingChoice = m_modelChoice;
    Q_EMIT choiceChanged();
    if (trace->edits == Edits() && goesOnToEdits(trace)) {
        return;
    }
    m_awaited = Awaited::Nothing;
    if (m_whatIf.leavesSomeOut()) {
        Q_EMIT noted(tr("This model cannot take all of the photo's edits. They come back with a model that can."));
    } else if (!trace->doubt().empty()) {
        Q_EMIT noted(qText(sentenceOf({trace->doubt()})));
    }
    // An edit or a check keeps the place, and shows the whole result at once. Anything else plays from its start.
    const TraceFrame before = m_playback.frame();
    const bool wasPlaying = m_playback.isPlaying();
    m_playback.setTrace(trace);
    if (before.trace && before.trace->model == trace->model &&
        (before.trace->edits != trace->edits || m_wantsAblation)) {
        const auto assumed = std::ranges::find_if(trace->words, &Word::assumed);
        const bool goesToAssumed =
            trace->edits.isExact && trace->edits != before.trace->edits && assumed != trace->words.end();
        m_playback.seek(goesToAssumed ? static_cast<int>(assumed - trace->words.begin()) : before.word);
        m_playback.revealAll();
        m_playback.setPlaying(wasPlaying && before.trace->edits == trace->edits);
    } else {
        Q_EMIT began();
    }
}

bool Explanation::goesOnToEdits(const std::shared_ptr<const Trace>& unedited)
{
    m_traces[{m_key, m_beamWidth, m_modelChoice}] = unedited;
    const bool isNewRun = !m_whatIf.unedited();
    m_whatIf.standOn(unedited);
    if (const Words card = std::exchange(m_cardWords, {});
        !card.empty() && card != singleWords(unedited->wordTexts())) {
        if (card.size() <= maxCaptionWords) {
            m_whatIf.beginWith(card);
            return true;
        }
        Q_EMIT noted(tr("The card's caption has more than %1 words, so this is the model's own.").arg(maxCaptionWords));
    }
    if (isNewRun && m_whatIf.edits() != Edits()) {
        findTrace();
        return true;
    }
    return false;
}

void Explanation::recoverFrom(const QString& failure)
{
    m_failedChoice = m_modelChoice;
    const bool isLastEdit = std::exchange(m_awaited, Awaited::Nothing) == Awaited::LastEdit;
    const bool isEdited = m_whatIf.unedited() && m_whatIf.edits() != Edits();
    if (isEdited && isLastEdit && m_playback.frame().trace) {
        m_whatIf.history().undo();
    } else if (isEdited) {
        m_whatIf.setAside();
        m_playback.setTrace(m_whatIf.unedited());
    }
    if (m_modelChoice != m_workingChoice) {
        swapTo(m_workingChoice);
    }
    Q_EMIT waiting(tr("No caption"));
    if (m_modelChoice == m_failedChoice || m_playback.frame().trace) {
        Q_EMIT failed(failure);
    } else {
        Q_EMIT troubled(failure); // The model that took over is about to report.
    }
}

} // namespace cnm::inline studio_pages
