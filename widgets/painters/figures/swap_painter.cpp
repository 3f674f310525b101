#include "widgets/painters/figures/swap_painter.h"

#include <numeric>
#include <ranges>

namespace cnm::inline widgets_painters {
namespace {

constexpr double sentenceHeight = 42;
constexpr double swapTableHeight = 60;
constexpr double paneTitleHeight = 22;
constexpr double paneGap = 16;

/// Of "ResNet-18 + Soft", what the other heading does not have.
QString tellingPartOf(const ComparedCaption& own, const ComparedCaption& other)
{
    QStringList parts = own.heading().split(" + ");
    parts.removeIf([&](const QString& part) { return other.heading().split(" + ").contains(part); });
    return parts.isEmpty() ? own.heading() : parts.join(" + ");
}

/// How many words both begin with. "A" and "an" count as one, since the word that follows decides between them.
size_t sharedWordCount(const Trace& one, const Trace& other)
{
    const auto keyOf = [](const Word& word) { return word.text == "an" ? std::string("a") : word.text; };
    return std::ranges::mismatch(one.words, other.words, {}, keyOf, keyOf).in1 - one.words.begin();
}

/// The words where they part are compared, so they stand under each other unless a word or two was only inserted.
size_t pinnedWordCount(const Trace& one, const Trace& other)
{
    const size_t shared = sharedWordCount(one, other);
    const auto comesSoonIn = [shared](const Trace& longer, const Trace& shorter) {
        const auto next = longer.words | std::views::drop(shared) | std::views::take(3);
        return std::ranges::count(next, shorter.words[shared].text, &Word::text) > 0;
    };
    const bool oneEnds = shared == std::min(one.words.size(), other.words.size());
    return oneEnds || comesSoonIn(one, other) || comesSoonIn(other, one) ? shared : shared + 1;
}

/// For captions that agree: the word about the photo whose probability and attention have moved most.
int mostChangedWord(const ComparedCaption& one, const ComparedCaption& other)
{
    const bool sharesRegions = std::ranges::equal(one.trace->regions, other.trace->regions, isSameThing);
    std::vector<float> changes;
    for (int word = 0; word < std::ssize(one.trace->words); ++word) {
        const RegionWeights here = attentionAt(one.frameAt(word), word).weights;
        const RegionWeights there = attentionAt(other.frameAt(word), word).weights;
        float change = std::abs(one.trace->words[word].probability - other.trace->words[word].probability);
        for (size_t region = 0; sharesRegions && region < std::min(here.size(), there.size()); ++region) {
            change += std::abs(here[region] - there[region]) / 2;
        }
        changes.push_back(here.empty() || there.empty() ? change - 1 : change);
    }
    return static_cast<int>(std::ranges::max_element(changes) - changes.begin());
}

float largestTermOf(const Word& word)
{
    float largest = word.account ? std::abs(word.account->habit) : 1;
    for (const float term : word.account.value_or(Account()).regions) {
        largest = std::max(largest, std::abs(term));
    }
    return largest;
}

} // namespace

SwapPainter::SwapPainter(std::vector<ComparedCaption> captions, QSizeF size, std::optional<int> column)
{
    const bool isPair = captions.size() > 1;
    const auto [placement, room] = zoomedInto({{}, size}, {580, isPair ? 350.0 : 130});
    m_placement = placement;
    m_width = room.width();
    for (ComparedCaption& caption : captions) {
        caption.photo =
            sampledFor(caption.photo, fittedIn(caption.photo.size(), {0, 0, 200, 200}).size() * placement.m11());
    }
    const ComparedCaption& now = captions.back();
    if (!isPair) {
        m_words = {std::clamp(column.value_or(typicalWordOf(now.frameAt(0), Module::Object)), 0,
                              now.frameAt(0).wordCount() - 1)};
        addRow({featureMapPane(*now.trace, now.photo), regionNamesPane(*now.trace, *now.trace),
                mechanismPane(now.frameAt(word()))},
               {{}, room});
        return;
    }
    m_names = {tellingPartOf(captions[0], now), tellingPartOf(now, captions[0])};
    const QFontMetricsF metrics(sizedFont(QFont(), 12, QFont::DemiBold));
    const double widestName = std::max(metrics.horizontalAdvance(m_names[0]), metrics.horizontalAdvance(m_names[1]));
    m_table = {{captions[0], now},
               0,
               {0, sentenceHeight, m_width, swapTableHeight},
               std::min(widestName, 160.0) + 10,
               Qt::AlignLeft,
               pinnedWordCount(*captions[0].trace, *now.trace)};
    chooseWords(column);

    const float scale =
        std::max(largestTermOf(frameOf(0).wordAt(m_words[0])), largestTermOf(frameOf(1).wordAt(word())));
    const double top = sentenceHeight + swapTableHeight + 8;
    const double step = std::min(180.0, (room.height() - top + 8) / 2);
    for (int row = 0; const ComparedCaption& caption : m_table.captions()) {
        std::vector panes{lookPane(m_names[row], frameOf(row), caption.photo), accountPane(frameOf(row), scale)};
        if (captions[0].trace->model.backbone == now.trace->model.backbone) {
            panes.push_back(mechanismPane(frameOf(row)));
        } else {
            panes.push_back(featureMapPane(*caption.trace, caption.photo));
            panes.push_back(regionNamesPane(*caption.trace, *captions[0].trace));
        }
        addRow(panes, {0, top + (row++ * step), m_width, step - 8});
    }
}

void SwapPainter::chooseWords(std::optional<int> column)
{
    const auto& captions = m_table.captions();
    const auto before = captions[0].trace->wordTexts();
    const auto after = captions[1].trace->wordTexts();
    const auto shared = static_cast<int>(sharedWordCount(*captions[0].trace, *captions[1].trace));
    const bool oneEnds = std::cmp_equal(shared, std::min(before.size(), after.size()));
    const bool agree = oneEnds && before.size() == after.size();
    const int telling = agree ? mostChangedWord(captions[0], captions[1]) : shared;
    // Where a caption has a gap, the word that it wrote next stands in, and past its end, its last.
    const auto lastOf = [&](size_t row) { return static_cast<int>(captions[row].trace->words.size()) - 1; };
    const auto wordFrom = [&](size_t row) {
        const auto rest = std::span(m_table.alignment().words[row]).subspan(m_column);
        const auto found = std::ranges::find_if(rest, [](int word) { return word != WordAlignment::gap; });
        return found != rest.end() ? *found : lastOf(row);
    };
    m_column = std::min(m_table.columnOf(0, telling), m_table.columnOf(1, telling));
    if (column && *column != m_column) {
        m_column = std::clamp(*column, 0, m_table.alignment().columnCount() - 1);
        m_words = {wordFrom(0), wordFrom(1)};
        m_sentence = contrast();
        return;
    }
    m_words = {std::min(telling, lastOf(0)), std::min(telling, lastOf(1))};
    if (agree) {
        m_sentence = tr("The captions agree, yet %1").arg(contrast());
    } else if (oneEnds) {
        const int longer = after.size() > before.size() ? 1 : 0;
        m_sentence = tr("%1 stops after “%2”, while %3 looks at %4 and goes on with “%5”.")
                         .arg(m_names[1 - longer], qText(before[shared - 1]), m_names[longer],
                              placeOfLook(frameOf(longer)), qText(frameOf(longer).wordAt(shared).text));
    } else {
        m_sentence = tr("They part at word %1, where %2").arg(QString::number(shared + 1), contrast());
    }
}

QString SwapPainter::contrast() const
{
    const Word& one = m_table.captions()[0].trace->words[m_words[0]];
    const Word& other = m_table.captions()[1].trace->words[m_words[1]];
    const auto regionOf = [this](size_t row, const Word& word) {
        return m_table.captions()[row].trace->regions[word.region().value_or(0)];
    };
    const bool looksAlike = placeOfLook(frameOf(0)) == placeOfLook(frameOf(1)) ||
                            (one.region() && other.region() && isSameThing(regionOf(0, one), regionOf(1, other)));
    if (looksAlike && one.text == other.text) {
        return tr("%1 gives “%2” %3 and %4 gives it %5, both looking at %6.")
            .arg(m_names[0], qText(one.text), percent(one.probability), m_names[1], percent(other.probability),
                 placeOfLook(frameOf(1)));
    }
    if (looksAlike) {
        return tr("%1 writes “%2” and %3 writes “%4”, both looking at %5.")
            .arg(m_names[0], qText(one.text), m_names[1], qText(other.text), placeOfLook(frameOf(1)));
    }
    return tr("%1 looks at %2 for “%3”, and %4 looks at %5 for “%6”.")
        .arg(m_names[0], placeOfLook(frameOf(0)), qText(one.text), m_names[1], placeOfLook(frameOf(1)),
             qText(other.text));
}

void SwapPainter::addRow(const std::vector<SwapPane>& panes, const QRectF& room)
{
    const double widths =
        std::transform_reduce(panes.begin(), panes.end(), 0.0, std::plus(), std::mem_fn(&SwapPane::width));
    const double unit = (room.width() - (paneGap * static_cast<double>(panes.size() - 1))) / widths;
    for (double left = room.left(); const SwapPane& pane : panes) {
        m_panes.emplace_back(pane, QRectF(left, room.top(), pane.width * unit, room.height()));
        left += (pane.width * unit) + paneGap;
    }
}

QString SwapPainter::textOfPanes(std::optional<QPointF> point) const
{
    QStringList lines;
    for (const auto& [pane, place] : m_panes) {
        if (!point || m_placement.mapRect(place).contains(*point)) {
            lines << pane.title << pane.text;
        }
    }
    return lines.join('\n');
}

void SwapPainter::paint(QPainter& painter, const Theme& theme) const
{
    const QFont strong = sizedFont(QFont(), 12, QFont::DemiBold);
    painter.save();
    painter.setTransform(m_placement, true);
    setInk(painter, theme.text, 14);
    painter.drawText(QRectF(0, 0, m_width, sentenceHeight - 4), Qt::TextWordWrap | Qt::AlignVCenter, m_sentence);
    painter.setFont(strong);
    for (size_t row = 0; row < m_names.size(); ++row) {
        AlignedCaptions::paintCursor(painter, theme, m_table.cellRect(row, m_table.columnOf(row, m_words[row])));
        painter.setPen(theme.faintText);
        drawElided(painter, m_table.labelRect(row).adjusted(0, 0, 0, -4), Qt::AlignLeft, m_names[row]);
    }
    m_table.paint(painter, theme);
    for (const auto& [pane, place] : m_panes) {
        painter.setPen(theme.line);
        painter.drawLine(place.topLeft() + QPointF(0, 0.5), place.topRight() + QPointF(0, 0.5));
        painter.setFont(strong);
        painter.setPen(theme.text);
        drawElided(
            painter,
            {place.topLeft(), QSizeF(std::min(place.width() + paneGap - 4, m_width - place.left()), paneTitleHeight)},
            Qt::AlignLeft, pane.title);
        painter.setFont(sizedFont(QFont(), 12));
        pane.paint(painter, theme, place.adjusted(0, paneTitleHeight, 0, 0));
    }
    painter.restore();
}

} // namespace cnm::inline widgets_painters
