#include "widgets/painters/account_painter.h"

#include <numeric>

namespace cnm::inline widgets_painters {
namespace {

/// A smaller term changes the odds by under a third, and is not worth a mention.
constexpr float leastTerm = 0.25F;
constexpr double contenderWidth = 128;
constexpr double termsWidth = 196;

QRectF contenderRow(int place, double width)
{
    return {0, 26 + (place * 27.0), width, 25};
}

QString inPoints(float score)
{
    return QString::number(score, 'f', 1).replace('-', "−");
}

float fromPhoto(const Account& account)
{
    return account.score() - account.habit;
}

QString quoted(const Candidate& candidate)
{
    return candidate.text == endOfCaptionText ? tr("stopping") : "“" + qText(candidate.text) + "”";
}

QString whoFavours(const std::vector<Candidate>& contenders, const Account& own, const Account& other)
{
    const float habit = own.habit - other.habit;
    const float photo = fromPhoto(own) - fromPhoto(other);
    const auto favoured = [&](float lead) { return quoted(lead >= 0 ? contenders.front() : contenders.back()); };
    if (std::abs(photo) < leastTerm) {
        return std::abs(habit) < leastTerm
                   ? tr("Neither habit nor the photo tells them apart.")
                   : tr("Habit, which knows only the earlier words, favours %1.").arg(favoured(habit));
    }
    if (std::abs(habit) < leastTerm) {
        return tr("Habit cannot tell them apart, and the photo favours %1.").arg(favoured(photo));
    }
    return (habit > 0) == (photo > 0)
               ? tr("Habit and the photo both favour %1.").arg(favoured(photo))
               : tr("Habit favours %1, but the photo favours %2.").arg(favoured(habit), favoured(photo));
}

/// How far its bar reaches before the regions that speak against it take some back.
float reachOf(const Candidate& contender)
{
    if (!contender.account) {
        return 0;
    }
    return std::accumulate(contender.account->regions.begin(), contender.account->regions.end(),
                           std::max(contender.account->habit, 0.0F),
                           [](float sum, float term) { return sum + std::max(term, 0.0F); });
}

/// `bar` is as wide as one point of the score. What speaks against the word is hollow.
void paintTerms(QPainter& painter, const Theme& theme, const Account& account, QRectF bar, const QColor& colour)
{
    const double unit = bar.width();
    const auto add = [&](float term, const QColor& fill, const QString& text, const QColor& ink) {
        bar.setWidth(unit * term);
        painter.setPen(term < 0 ? QPen(colour, 1, Qt::DotLine) : QPen(theme.surface, 1));
        painter.setBrush(term < 0 ? theme.surface : fill);
        painter.drawRect(bar.normalized());
        painter.setPen(ink);
        painter.drawText(bar, Qt::AlignCenter,
                         painter.fontMetrics().horizontalAdvance(text) + 6 < bar.width() ? text : QString());
        bar.moveLeft(bar.right());
    };
    painter.setFont(sizedFont({}, 12));
    add(std::max(account.habit, 0.0F), theme.line, tr("habit %1").arg(inPoints(account.habit)), theme.text);
    std::vector<float> terms = account.regions;
    std::ranges::sort(terms, std::greater());
    for (const float term : terms) {
        if (unit * std::abs(term) > 1.5) {
            add(term, colour, "+" + inPoints(term), theme.surface);
        }
    }
}

} // namespace

QString candidateText(const Candidate& candidate)
{
    return candidate.text == endOfCaptionText ? tr("(stop here)") : qText(candidate.text);
}

std::vector<Candidate> contendersAt(const TraceFrame& frame)
{
    if (!frame.trace) {
        return {};
    }
    const Word& word = frame.wordAt(frame.word);
    std::vector<Candidate> contenders{{word.text, word.probability, word.unknown ? std::nullopt : word.account}};
    if (!word.candidates.empty()) {
        contenders.push_back(word.candidates.front());
    }
    return contenders;
}

QString regionTerms(const Trace& trace, const Account& account)
{
    QStringList terms;
    for (const int region : largestFirst(account.regions)) {
        if (const float term = account.regions[region]; std::abs(term) >= leastTerm && terms.size() < 2) {
            terms << regionName(trace, region) + (term > 0 ? " +" : " ") + inPoints(term);
        }
    }
    return terms.isEmpty() ? tr("no region") : terms.join(", ");
}

QString accountVerdict(const TraceFrame& frame)
{
    const Word& word = frame.wordAt(frame.word);
    const std::vector<Candidate> contenders = contendersAt(frame);
    const Candidate& own = contenders.front();
    const Candidate& other = contenders.back();
    QStringList sentences;
    if (word.assumed) {
        sentences << tr("The photo does not bear out %1, so it is assumed.").arg(quoted(own));
    }
    if (word.unknown) {
        sentences << tr("The model cannot write this word, so it has no score.");
    } else if (!word.account) {
        sentences << tr("This model keeps no account, and gives only probabilities.");
    } else if (own.account && other.account && contenders.size() > 1) {
        sentences << whoFavours(contenders, *own.account, *other.account);
    }
    if (!word.forced && other.probability > word.probability) {
        sentences << (tellingNameOf(*frame.trace, word) != nullptr
                          ? tr("The search judges whole captions, and rewards a sure name.")
                          : tr("The search judges whole captions."));
    } else if (own.account && fromPhoto(*own.account) >= leastTerm && !frame.layerAt(frame.word).looksAtPhoto()) {
        sentences << tr("The regions speak through the other modules.");
    }
    return sentences.join(' ');
}

QRectF contenderRect(int place, const QRectF& room)
{
    const auto [placement, size] = zoomedInto(room, usualAccountSize);
    return placement.mapRect(contenderRow(place, size.width()));
}

void paintAccount(QPainter& painter, const Theme& theme, const TraceFrame& frame, const QRectF& room)
{
    const std::vector<Candidate> contenders = contendersAt(frame);
    if (contenders.empty()) {
        return;
    }
    const auto [placement, size] = zoomedInto(room, usualAccountSize);
    const LayerTrace& layer = frame.layerAt(frame.word);
    const float reach = std::max({reachOf(contenders.front()), reachOf(contenders.back()), 1.0F});
    const bool hasAccounts = frame.wordAt(frame.word).account.has_value();
    painter.save();
    painter.setTransform(placement, true);
    setInk(painter, theme.text, 15, QFont::DemiBold);
    drawElided(painter, {2, 0, 0.58 * size.width(), 22}, Qt::AlignLeft,
               contenders.size() > 1
                   ? tr("Why %1, and not %2?").arg(quoted(contenders.front()), quoted(contenders.back()))
                   : tr("Why %1?").arg(quoted(contenders.front())));
    for (int place = 0; const Candidate& contender : contenders) {
        const bool isSpoken = place == 0;
        const QRectF row = contenderRow(place++, size.width()).adjusted(2, 2, -2, -2);
        const QRectF name(row.left(), row.top(), contenderWidth - 8, row.height());
        const QColor colour = isSpoken ? theme.of(layer.speakingModule()) : theme.faintText;
        setInk(painter, colour, 13, isSpoken ? QFont::DemiBold : QFont::Normal);
        drawElided(painter, name.adjusted(0, 0, -38, 0), Qt::AlignLeft, candidateText(contender));
        painter.setFont(sizedFont({}, 12));
        drawElided(painter, name, Qt::AlignRight, percent(contender.probability));
        QRectF bar = row.adjusted(contenderWidth, 0, hasAccounts ? -termsWidth : 0, 0);
        if (contender.account) {
            bar.setWidth(bar.width() / reach);
            paintTerms(painter, theme, *contender.account, bar, theme.of(layer.leadingModule()));
            painter.setPen(theme.text);
            const QRectF beside = row.adjusted(row.width() - termsWidth + 8, 0, 0, 0);
            const QString terms = regionTerms(*frame.trace, *contender.account);
            const bool fits = QFontMetricsF(painter.font()).horizontalAdvance(terms) <= beside.width();
            drawElided(painter, beside, Qt::AlignLeft, fits ? terms : terms.section(", ", 0, 0));
        } else if (!hasAccounts) {
            painter.fillRect(bar, withAlpha(theme.line, 0.5));
            bar.setWidth(bar.width() * contender.probability);
            painter.fillRect(bar, colour);
        }
    }
    setInk(painter, theme.faintText, 12);
    painter.drawText(QRectF(2, 83, size.width() - 4, size.height() - 83), Qt::TextWordWrap, accountVerdict(frame));
    painter.restore();
}

} // namespace cnm::inline widgets_painters
