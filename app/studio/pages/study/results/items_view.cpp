#include "studio/pages/study/results/items_view.h"

#include "export/study_charts.h"
#include "photo/photo.h"
#include "study/shown_caption.h"
#include "widgets/controls/card.h"

#include <QScrollBar>
#include <QTextBrowser>

#include <numeric>

namespace cnm::inline studio_pages {
namespace {

QString escaped(const std::string& text)
{
    return qText(text).toHtmlEscaped();
}

QString systemHtml(const VoteSet& votes, int system)
{
    return "<span style='color:" + systemColour(system).name() + "'>■</span> <b>" + escaped(votes.systems[system]) +
           "</b>";
}

QString captionHtml(const VoteSet& votes, const std::string& shown, int photo, int system, const PhotoResult& result,
                    const Theme& theme)
{
    const auto spoken = votes.spokenWords.find({photo, system});
    const Words words = shownWords(shown);
    QStringList remarks;
    const std::string caption = shownAsHtml(shown, [&](int word, const std::string& html) {
        if (!result.marks.contains({system, word})) {
            return html;
        }
        remarks << tr("%1 marked “%2”").arg(result.marks.at({system, word})).arg(escaped(words.at(word)).remove('.'));
        std::string marked = "<span style='background-color:#55e5484d'>" + html + "</span>";
        if (spoken == votes.spokenWords.end() || word >= std::ssize(spoken->second)) {
            return marked;
        }
        const auto& [inTrace, module] = spoken->second[word];
        remarks.back() += module.empty() ? "" : tr(", which %1 spoke").arg(escaped(module).toUpper());
        return QString("<a href='%1/%2' style='color:%3'>")
                   .arg(system)
                   .arg(inTrace)
                   .arg(theme.text.name())
                   .toStdString() +
               marked + "</a>";
    });
    for (int tag = 0; tag < std::ssize(votes.errorTags); ++tag) {
        if (result.tags.contains({system, tag})) {
            remarks << tr("%1 ticked “%2”").arg(result.tags.at({system, tag})).arg(escaped(votes.errorTags[tag]));
        }
    }
    QStringList means;
    for (const auto& [key, scores] : result.scores) {
        if (key.second == system) {
            const double mean = std::reduce(scores.begin(), scores.end()) / static_cast<double>(scores.size());
            const auto [low, high] = std::ranges::minmax(scores);
            means << escaped(votes.criteria[key.first]) + " " + qText(scoreText(qRound(100 * mean) / 100.0)) +
                         (low < high ? tr(" (%1 to %2)").arg(low).arg(high) : "");
        }
    }
    QStringList lines{means.join(" · "), remarks.join(" · ")};
    lines.removeAll("");
    return "<p style='margin-bottom:2px'>" + systemHtml(votes, system) + "</p><div style='font-size:16px'>" +
           qText(caption) + "</div>" +
           (lines.isEmpty()
                ? ""
                : "<p style='margin:2px 0 0 0; color:" + theme.faintText.name() + "'>" + lines.join("<br>") + "</p>");
}

QString photoHtml(const StudyStanding& standing, const StudyPlan& plan, int photo, const PhotoResult& result,
                  const Theme& theme)
{
    const VoteSet& votes = standing.votes;
    QString html;
    for (int system = 0; system < std::min<int>(votes.systems.size(), std::ssize(plan.systems)); ++system) {
        html += captionHtml(votes, plan.shown.at(photo)[system], photo, system, result, theme);
    }
    html += "<table cellpadding=2 style='margin-top:10px'>";
    for (const auto& [key, counts] : result.votes) {
        html += "<tr><td>" + escaped(votes.criteria[key[0]]) + "&nbsp;</td><td>" + systemHtml(votes, key[1]) +
                "</td><td>" + tr("&nbsp;%1 : %2&nbsp;").arg(counts[0]).arg(counts[2]) + "</td><td>" +
                systemHtml(votes, key[2]) + "</td><td>" +
                (counts[1] > 0 ? tr("&nbsp;and %1 tied").arg(counts[1]) : "") + "</td></tr>";
    }
    html += "</table>";
    if (const auto comments = standing.comments.find(photo); comments != standing.comments.end()) {
        for (const auto& [rater, comment] : comments->second) {
            html += "<p>" + escaped(raterName(rater)) + ": <i>" + escaped(comment) + "</i></p>";
        }
    }
    return html;
}

} // namespace

ItemsView::ItemsView()
    : m_criterion(named(new QComboBox, tr("Criterion"))), m_disputed(new QCheckBox(tr("Only where raters disagree"))),
      m_list(flatTree(tr("Items"), {tr("Photo"), tr("Marks"), tr("Disagree")})),
      m_photo(named(new PhotoView(new Playback(this)), tr("Rated photo"))),
      m_text(named(new QTextBrowser, tr("What raters said")))
{
    m_list->headerItem()->setToolTip(1, tr("How many words raters marked as wrong"));
    m_list->headerItem()->setToolTip(2, tr("How far apart two raters are on average, where 100 is opposite answers"));
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_list->sortByColumn(2, Qt::DescendingOrder);
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setOpenLinks(false);
    const auto compare = [this] {
        if (currentPhoto() >= 0) {
            Q_EMIT comparisonRequested(currentPhoto());
        }
    };
    auto* card = new Card;
    card->add({{m_text, 1}, faintLabel(tr("Click a marked word of one of our models to see why it was chosen."))});
    addTo(withoutMargins<QVBoxLayout>(this),
          {{rowOf({{m_list, 2}, {m_photo, 2}, {card, 3}}), 1},
           rowOf({m_criterion, m_disputed, nullptr,
                  button(tr("Open in Compare"), tr("The traces of our models for this photo"), this, compare)})});
    connect(m_criterion, &QComboBox::activated, this, &ItemsView::list);
    connect(m_disputed, &QCheckBox::toggled, this, &ItemsView::list);
    connect(m_list, &QTreeWidget::currentItemChanged, this, &ItemsView::showCurrent);
    connect(m_list, &QTreeWidget::itemActivated, this, compare);
    connect(m_text, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        Q_EMIT wordRequested(currentPhoto(), link.path().section('/', 0, 0).toInt(),
                             link.path().section('/', 1).toInt());
    });
}

void ItemsView::fill(std::shared_ptr<const StudyStanding> standing, const StudyStore* study)
{
    m_standing = std::move(standing);
    m_study = study;
    QStringList names{tr("All criteria")};
    for (int criterion = 0; criterion < m_standing->votes.criteria.size(); ++criterion) {
        names << qText(m_standing->votes.criteria[criterion]);
    }
    if (m_criterion->property("names") != names) { // Otherwise an open list would close at each new answer.
        m_criterion->setProperty("names", names);
        m_criterion->clear();
        m_criterion->addItems(names);
    }
    list();
}

void ItemsView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange && isVisible()) {
        showCurrent();
    }
}

int ItemsView::currentPhoto() const
{
    return m_list->currentItem() == nullptr ? -1 : m_list->currentItem()->data(0, Qt::UserRole).toInt();
}

void ItemsView::list()
{
    if (!isVisible() || m_study == nullptr) {
        return;
    }
    const int before = currentPhoto();
    const int place = m_list->verticalScrollBar()->value();
    const int criterion = m_criterion->currentIndex() - 1;
    m_results = photoResultsOf(m_standing->votes, criterion < 0 ? std::nullopt : std::optional(criterion));
    for (const auto& [photo, comments] : m_standing->comments) {
        m_results.try_emplace(photo); // A rater may have said why they skipped it.
    }
    const QSignalBlocker shownBelow(m_list);
    m_list->setSortingEnabled(false);
    m_list->clear();
    m_list->setColumnHidden(1, m_standing->votes.errorChecks.empty());
    QTreeWidgetItem* current = nullptr;
    for (const auto& [photo, result] : m_results) {
        if (m_disputed->isChecked() && result.disagreement.value_or(0) < 1e-9) {
            continue;
        }
        auto* item = new QTreeWidgetItem(m_list, {qText(m_standing->votes.images[photo])});
        item->setData(0, Qt::UserRole, photo);
        item->setData(1, Qt::DisplayRole, static_cast<int>(result.marks.size()));
        item->setData(2, Qt::DisplayRole,
                      result.disagreement ? QVariant(qRound(100 * *result.disagreement)) : QVariant());
        current = photo == before ? item : current;
    }
    m_list->setSortingEnabled(true);
    m_list->setCurrentItem(current != nullptr ? current : m_list->topLevelItem(0));
    m_list->verticalScrollBar()->setValue(place);
    showCurrent();
}

void ItemsView::showCurrent()
{
    const int photo = m_study == nullptr ? -1 : currentPhoto();
    QString html =
        m_disputed->isChecked() ? tr("The raters disagree on no photo so far.") : tr("No photo has been rated yet.");
    Path file;
    try {
        if (photo >= 0) {
            html = photoHtml(*m_standing, m_study->plan(), photo, m_results.at(photo), Theme(palette()));
            file = m_study->locate(photo);
        }
    } catch (const Error& error) {
        html += "<p>" + escaped(error.what()) + "</p>";
    }
    const bool isSamePhoto = std::exchange(m_shownFile, file) == file;
    const int place = isSamePhoto ? m_text->verticalScrollBar()->value() : 0;
    m_text->setHtml(html);
    m_text->verticalScrollBar()->setValue(place);
    if (isSamePhoto) {
        return;
    }
    m_decoding.cancel();
    m_photo->setPhoto({});
    if (!file.empty()) {
        m_decoding.run([file] { return readPhoto(file).image; },
                       [this](const QImage& image) { m_photo->setPhoto(image); },
                       [this](const QString& failure) { m_text->append("<p>" + failure.toHtmlEscaped() + "</p>"); });
    }
}

} // namespace cnm::inline studio_pages
