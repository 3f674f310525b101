#include "studio/pages/explain/swapping/swap_panel.h"

#include "export/model_names.h"
#include "spec/attention_types.h"
#include "studio/pages/explain/swapping/adapter_fitter.h"
#include "studio/pages/explain/swapping/backbone_list.h"
#include "widgets/access/announcement.h"

#include <QEvent>

namespace cnm::inline studio_pages {

SwapPanel::SwapPanel(Explanation& explanation)
    : m_explanation(explanation), m_prompt(plainLabel({}, 12)),
      m_switch(button({}, this, [this] { setCompares(!m_compares); })), m_list(new BackboneList),
      m_download(button({}, this, [this] { survey(true); })), m_more(new QPushButton(tr("More"))), m_view(new SwapView),
      m_note(faintLabel()), m_fitter(new AdapterFitter), m_downloadNotice(new NoticeBar("downloadNotice")),
      m_now(explanation.workingChoice())
{
    layOut();
    connect(m_list, &BackboneList::chosen, this,
            [this](const std::string& backbone) { choose(backbone, m_explanation.modelChoice().attention); });
    connect(m_view, &SwapView::columnChosen, this, &SwapPanel::restOnWord);
    connect(m_downloadNotice, &NoticeBar::cancelRequested, this, [this] {
        endSurvey();
        reload();
    });
    connect(m_fitter, &AdapterFitter::ended, this, [this] {
        m_explanation.startAfresh();
        reload();
    });
    // Queued, so that a new trace has begun to play before the comparison stops it on a word.
    connect(&explanation.playback(), &Playback::traceChanged, this, &SwapPanel::followExplanation,
            Qt::QueuedConnection);
    connect(&explanation.playback(), &Playback::stateChanged, this, &SwapPanel::followWord, Qt::QueuedConnection);
    connect(&explanation, &Explanation::choiceChanged, this, &SwapPanel::refresh);
    connect(&explanation, &Explanation::surveyOutdated, this, [this] {
        endSurvey();
        m_attempts.clear();
    });
    connect(&explanation, &Explanation::surveyDownloading, this, [this](const Progress& progress) {
        m_downloadNotice->showProgress(qText(progress.task), progress.done, progress.total);
    });
    connect(&explanation, &Explanation::surveyed, this, &SwapPanel::takeSurveyed);
}

void SwapPanel::layOut()
{
    QHBoxLayout* top = rowOf({m_switch, {m_prompt, 1}});
    top->setSpacing(4);
    for (const AttentionType& type : attentionTypes) {
        QPushButton* choice = m_attentions.emplace_back(
            button(type.title, this, [this, type] { choose(m_explanation.modelChoice().backbone, type.name); }));
        choice->setCheckable(true);
        choice->setAccessibleName(tr("%1 attention").arg(type.title));
        choice->setMinimumWidth(40);
        top->addWidget(choice);
    }
    auto* menu = new QMenu(m_more);
    m_more->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillMore(*menu); });
    addTo(withoutMargins<QVBoxLayout>(this, 6),
          {top, m_list, {m_view, 1}, m_fitter, m_downloadNotice, rowOf({{m_note, 1}, m_download, m_more})});
    for (QPushButton* one : findChildren<QPushButton*>(Qt::FindDirectChildrenOnly)) {
        one->setAutoDefault(true); // Space plays and pauses, so Enter presses a button.
        one->setFocusPolicy(Qt::TabFocus);
    }
}

void SwapPanel::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        refresh();
    }
}

void SwapPanel::followExplanation()
{
    if (const ModelChoice& working = m_explanation.workingChoice(); working != m_now) {
        m_before = std::exchange(m_now, working);
        setCompares(isVisible());
    }
    // An example has its caption without any network, and so without a survey.
    const auto& shown = m_explanation.playback().frame().trace;
    if (shown && shown->edits == Edits() && !m_explanation.entry().savedTrace && !m_attempts[m_now].trace) {
        m_attempts[m_now] = {shown};
    }
    if (isVisible()) {
        m_drawn.clear();
        reload();
    }
}

void SwapPanel::choose(const std::string& backbone, const std::string& attention)
{
    const ModelChoice wanted = m_catalogue ? m_catalogue->choiceOf(backbone, attention) : m_now;
    if (wanted != m_explanation.modelChoice()) {
        m_explanation.swapTo(wanted);
    }
    refresh();
}

void SwapPanel::setCompares(bool compares)
{
    const bool hadFocus = m_list->hasFocus();
    m_compares = compares;
    m_drawn.clear();
    refresh();
    if (hadFocus) {
        m_switch->setFocus();
    }
    survey(false);
}

void SwapPanel::reload()
{
    m_fitter->attempt([this] { m_catalogue.emplace(m_explanation.modelChoice().model); });
    survey(false);
    refresh();
}

void SwapPanel::survey(bool downloads)
{
    if (!isVisible() || !m_explanation.playback().frame().trace || m_explanation.entry().savedTrace) {
        return;
    }
    std::vector<ModelChoice> wanted;
    const auto want = [&](const ModelChoice& one, bool again) {
        if ((again || !m_attempts[one].isOver()) && std::ranges::count(wanted, one) == 0) {
            wanted.push_back(one);
        }
    };
    std::ranges::for_each(shownChoices(), [&](const ModelChoice& one) { want(one, false); });
    for (const SwapCell& cell : backboneCells(true)) {
        if (!m_compares && (cell.isDownloaded || downloads)) {
            want(cell.modelChoice, !cell.isDownloaded);
        }
    }
    if (downloads || !std::ranges::all_of(wanted, [this](const ModelChoice& one) { return m_awaited.contains(one); })) {
        endSurvey();
        m_awaited = {wanted.begin(), wanted.end()};
        m_explanation.survey(wanted, downloads);
    }
    refresh();
}

void SwapPanel::takeSurveyed(const ModelChoice& modelChoice, const std::shared_ptr<const Trace>& trace,
                             const QString& failure)
{
    m_awaited.erase(modelChoice);
    Attempt& attempt = m_attempts[modelChoice];
    const bool hasWords = trace && !trace->words.empty();
    attempt = {hasWords ? trace : attempt.trace, trace && !hasWords ? tr("The model wrote no word.") : failure};
    if (m_downloadNotice->isHidden()) {
        refresh();
    } else {
        m_downloadNotice->hide();
        reload();
    }
}

void SwapPanel::endSurvey()
{
    m_explanation.cancelSurvey();
    m_awaited.clear();
    m_downloadNotice->hide();
}

std::vector<ModelChoice> SwapPanel::shownChoices() const
{
    return m_compares && m_before ? std::vector{*m_before, m_now} : std::vector{m_now};
}

const SwapCell* SwapPanel::chosenCell() const
{
    if (!m_catalogue) {
        return nullptr;
    }
    const auto cell = std::ranges::find(m_catalogue->cells(), m_explanation.modelChoice(), &SwapCell::modelChoice);
    return cell != m_catalogue->cells().end() ? &*cell : nullptr;
}

std::vector<SwapCell> SwapPanel::backboneCells(bool areListed) const
{
    std::vector<SwapCell> cells;
    if (const SwapCell* chosen = chosenCell(); chosen != nullptr && m_catalogue) {
        std::ranges::copy_if(m_catalogue->cells(), std::back_inserter(cells), [&](const SwapCell& cell) {
            return cell.attention == chosen->attention && (cell.isFitted() || &cell == chosen) == areListed;
        });
    }
    return cells;
}

std::vector<KeptResult> SwapPanel::results() const
{
    std::vector<KeptResult> results;
    for (const ModelChoice& one : shownChoices()) {
        const auto attempt = m_attempts.find(one);
        if (attempt != m_attempts.end() && attempt->second.trace) {
            results.push_back({{}, m_explanation.photo().image, attempt->second.trace, one});
        }
    }
    return results;
}

int SwapPanel::column() const
{
    return m_view->swap().column();
}

void SwapPanel::refresh()
{
    const SwapCell* chosen = chosenCell();
    m_switch->setText(m_compares ? tr("‹ All Backbones") : tr("What Changed ›"));
    m_switch->setVisible(m_before.has_value());
    m_prompt->setText(m_before ? tr("Attention") : tr("Choose a backbone or an attention type."));
    m_prompt->setAlignment(Qt::AlignVCenter | (m_before ? Qt::AlignRight : Qt::AlignLeft));
    for (size_t index = 0; const AttentionType& type : attentionTypes) {
        QPushButton* choice = m_attentions[index++];
        if (chosen == nullptr || !m_catalogue) {
            choice->setEnabled(false);
        } else {
            const SwapCell& cell = m_catalogue->cellOf(chosen->backbone, type.name);
            const QString score = m_catalogue->scoreOf(cell, m_explanation.beamWidth()).second;
            choice->setEnabled(cell.obstacle.isEmpty());
            choice->setChecked(&cell == chosen);
            choice->setFont(sizedFont(font(), 12, &cell == chosen ? QFont::Bold : QFont::Normal));
            choice->setToolTip(plainTooltip(type.about + (".\n" + (cell.obstacle.isEmpty() ? score : cell.obstacle))));
        }
    }
    m_list->setVisible(!m_compares);
    m_more->setVisible(chosen != nullptr && (!m_compares || !chosen->isFitted()));
    m_note->setText(note());
    m_note->setVisible(!m_note->text().isEmpty());
    showRows();
    showResults();
}

void SwapPanel::showRows()
{
    std::vector<BackboneRow> rows;
    int64_t missingBytes = 0;
    for (const SwapCell& cell : backboneCells(true)) {
        const PublishedWeights& weights = publishedWeights(cell.backbone);
        const auto& [trace, failure] = m_attempts[cell.modelChoice];
        QString caption = m_awaited.contains(cell.modelChoice) ? "…" : "";
        if (caption.isEmpty() && !failure.isEmpty()) {
            caption = tr("It failed. Choose it to try again.");
        } else if (caption.isEmpty() && !cell.isDownloaded) {
            caption = tr("Choose it to download %1").arg(qText(weights.sizeAndLicence()));
        }
        const auto [score, aboutScore] =
            m_catalogue ? m_catalogue->scoreOf(cell, m_explanation.beamWidth()) : std::pair<QString, QString>();
        const QString source = qText(weights.repository + " (" + weights.sizeAndLicence() + ")");
        rows.push_back({cell.backbone, trace ? qText(trace->caption()) : caption, trace != nullptr, score,
                        QStringList{source, aboutScore, failure}.join('\n').trimmed(),
                        cell.modelChoice == m_explanation.modelChoice()});
        missingBytes += cell.isDownloaded ? 0 : weights.bytes;
    }
    m_list->setRows(std::move(rows));
    m_download->setText(tr("Download All (%L1 MB)").arg((missingBytes + 500'000) / 1'000'000));
    m_download->setVisible(missingBytes > 0 && !m_compares);
}

void SwapPanel::showResults()
{
    const std::vector<KeptResult> shown = results();
    std::vector<std::shared_ptr<const Trace>> traces;
    std::ranges::transform(shown, std::back_inserter(traces), &KeptResult::trace);
    // A feature map comes later than its caption, and must not take away the word that was chosen meanwhile.
    const bool staysOnWord = std::ranges::equal(m_drawn, traces, {}, &Trace::caption, &Trace::caption);
    if (std::exchange(m_drawn, traces) != traces || traces.empty()) {
        const QString earlier = m_view->swap().sentence();
        m_view->compare(comparedCaptions(shown), staysOnWord ? std::optional(column()) : std::nullopt);
        if (m_view->swap().sentence() != earlier && shown.size() > 1) {
            announce(this, m_view->swap().sentence());
        }
        shown.size() > 1 && !staysOnWord ? restOnWord() : followWord();
    }
}

bool SwapPanel::drawsWhatPlays() const
{
    const auto& playing = m_explanation.playback().frame().trace;
    return isVisible() && playing && playing->edits == Edits() && !m_drawn.empty() &&
           playing->wordTexts() == m_drawn.back()->wordTexts();
}

void SwapPanel::restOnWord()
{
    if (drawsWhatPlays()) {
        m_explanation.playback().restOn(m_view->swap().word());
    }
}

void SwapPanel::followWord()
{
    if (drawsWhatPlays()) {
        m_view->showWord(m_explanation.playback().frame().word);
    }
}

QString SwapPanel::note() const
{
    const SwapCell* chosen = chosenCell();
    if (m_explanation.entry().savedTrace) {
        return tr("A saved trace cannot be run with another backbone. Open its photo for that.");
    }
    if (chosen == nullptr || !m_catalogue) {
        return tr("This model reads only its own features.");
    }
    QStringList sentences;
    if (chosen->adapter.kind == AdapterKind::Starter) {
        sentences << tr("%1 has only the rough starter adapter. Fit a better one under More.")
                         .arg(titleOfBackbone(chosen->backbone));
    } else if (!m_compares ||
               std::ranges::any_of(shownChoices(), [](const ModelChoice& one) { return !one.backbone.empty(); })) {
        sentences << tr("The captioner learnt from %1, which the other backbones imitate through adapters.")
                         .arg(titleOfBackbone(m_catalogue->cellOf({}, {}).backbone));
    }
    if (!m_compares) {
        sentences << tr("Grid scores other models, so its ranking can differ.");
    }
    if (m_explanation.whatIf().edits() != Edits()) {
        sentences << tr("Your edits are left out here.");
    }
    return sentences.join(' ');
}

void SwapPanel::fillMore(QMenu& menu)
{
    qDeleteAll(menu.findChildren<QMenu*>());
    menu.clear();
    const auto addFit = [this](QMenu* to, const SwapCell& cell) {
        to->addAction(tr("Fit an Adapter for %1 on My Photos…").arg(titleOfBackbone(cell.backbone)), this, [=, this] {
              m_fitter->askAndStart(cell.backbone, cell.modelChoice.model);
          })->setEnabled(!m_fitter->isBusy());
    };
    if (const SwapCell* chosen = chosenCell(); chosen != nullptr && chosen->adapter.kind == AdapterKind::Own) {
        menu.addAction(tr("Drop My Adapter"), this, [this, file = chosen->adapter.file] { m_fitter->drop(file); });
    } else if (chosen != nullptr && chosen->adapter.kind != AdapterKind::None) {
        addFit(&menu, *chosen);
    }
    menu.addSeparator();
    menu.addAction(tr("Backbones without a fitted adapter"))->setEnabled(false);
    for (const SwapCell& cell : backboneCells(false)) {
        QMenu* own = menu.addMenu(titleOfBackbone(cell.backbone) + " (" +
                                  qText(publishedWeights(cell.backbone).sizeAndLicence()) + ")");
        addFit(own, cell);
        own->addAction(tr("Try It with the Rough Starter Adapter"), this,
                       [=, this] { choose(cell.backbone, cell.attention); })
            ->setEnabled(cell.obstacle.isEmpty());
    }
}

} // namespace cnm::inline studio_pages
