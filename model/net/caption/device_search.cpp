#include "net/caption/device_search.h"

#include "base/error.h"
#include "net/caption/beam.h"
#include "net/device.h"

#include <limits>
#include <numeric>

namespace cnm {
namespace {

constexpr double impossible = -std::numeric_limits<double>::infinity();

/// The allowances of all requests for one length, each [requests, 1, 1].
struct Allowances {
    Allowances(std::vector<Beam>& beams, size_t length, at::Device device)
    {
        std::vector<double> values;
        for (Beam& beam : beams) {
            const Allowance one = beam.allowanceAt(length);
            values.insert(values.end(), {static_cast<double>(one.only.value_or(-1)), one.isJudged ? 1.0 : 0.0,
                                         one.isLastWord ? 1.0 : 0.0, one.mayEnd ? 1.0 : 0.0, one.draw});
        }
        const auto columns = toDevice(toTensor(values, {std::ssize(beams), -1, 1, 1}), device).unbind(1);
        only = columns[0].to(at::kLong);
        isJudged = columns[1].gt(0);
        isLastWord = columns[2].gt(0);
        mayEnd = columns[3].gt(0);
        draw = columns[4];
    }

    Tensor only; ///< -1 for any word.
    Tensor isJudged;
    Tensor isLastWord;
    Tensor mayEnd;
    Tensor draw;
};

/// All hypotheses, as [requests, width]. One that has ended, or has not begun, scores `impossible`.
class DeviceBeams {
public:
    DeviceBeams(at::Device device, const Vocabulary& vocabulary, const std::vector<SearchRequest>& requests,
                const SearchOptions& options)
        : m_options(options), m_requests(std::ssize(requests)), m_width(static_cast<int64_t>(options.width())),
          m_ids(at::arange(vocabulary.size(), at::TensorOptions(device).dtype(at::kLong))),
          m_parents(at::arange(m_requests * m_width, m_ids.options())),
          m_firstRows(m_parents.view({-1, m_width}).slice(1, 0, 1)),
          m_words(m_ids.new_zeros({m_requests * m_width, 1})),
          m_scores(at::full({m_requests, m_width}, impossible, m_ids.options().dtype(at::kDouble)))
    {
        m_scores.select(1, 0).zero_();
        std::vector<float> dangling(vocabulary.size());
        for (WordId word = 0; word < vocabulary.size(); ++word) {
            dangling[word] = dangles(vocabulary.text(word), options) ? 1 : 0;
        }
        m_dangles = toDevice(toTensor(dangling), device);
        std::vector<float> bans(requests.size() * dangling.size());
        for (size_t request = 0; request < requests.size(); ++request) {
            for (const WordId word : requests[request].banned) {
                bans[(request * dangling.size()) + word] += banPenalty;
            }
        }
        m_bans = toDevice(toTensor(bans, {m_requests, 1, -1}), device);
    }

    /// Returns [requests, width, 4]: each new hypothesis's parent among its request's rows, word, score and
    /// log-probability, best first.
    Tensor advance(const DeviceStepFunction& step, const Allowances& allowances)
    {
        const Tensor unruled = step(m_parents, m_words.select(1, -1)).view({m_requests, m_width, -1});
        const Tensor ruled = judged(unruled, allowances);
        const Tensor offered = m_options.samplingSeed ? drawn(ruled, allowances.draw)
                                                      : std::get<1>(ruled.topk(std::min(m_width, ruled.size(2))));
        const Tensor bonus = offered.ne(Vocabulary::boundary).to(at::kDouble) * m_options.wordBonus;
        const auto [scores, chosen] =
            (m_scores.unsqueeze(2) + ruled.gather(2, offered) + bonus).flatten(1).topk(m_width);
        const Tensor parents = chosen.div(offered.size(2), "floor");
        const Tensor words = offered.flatten(1).gather(1, chosen);

        m_parents = (m_firstRows + parents).flatten();
        m_words = at::cat({m_words.index_select(0, m_parents), words.view({-1, 1})}, 1);
        m_scores = scores.masked_fill(words.eq(Vocabulary::boundary), impossible);
        const Tensor own = unruled.gather(2, offered).flatten(1).gather(1, chosen);
        return at::stack({parents.to(at::kDouble), words.to(at::kDouble), scores, own.to(at::kDouble)}, 2);
    }

private:
    /// [rows, vocabulary]: how many of the rules in search.cpp each next word would break.
    [[nodiscard]] Tensor brokenRules() const
    {
        const Tensor words = m_words.slice(1, 1);
        Tensor broken = m_dangles.new_zeros({words.size(0), m_dangles.size(0)});
        const Tensor ending = broken.select(1, Vocabulary::boundary);
        broken.select(1, Vocabulary::unknown).add_(1);
        if (words.size(1) == 0) {
            ending.add_(1);
            return broken;
        }
        const Tensor last = words.slice(1, -1);
        const Tensor isLast = words.eq(last);
        ending.add_(m_dangles.index_select(0, last.squeeze(1)));
        broken.scatter_add_(1, last, broken.new_ones(last.sizes()));
        if (m_options.strictEndings) {
            ending.add_(isLast.sum(1).gt(1));
        }
        if (words.size(1) > 2) {
            const Tensor repeats =
                words.slice(1, 0, -2).eq(words.slice(1, -2, -1)).logical_and(isLast.slice(1, 1, -1)).to(at::kFloat);
            broken.scatter_add_(1, words.slice(1, 2), repeats);
            ending.add_(repeats.sum(1));
        }
        return broken;
    }

    [[nodiscard]] Tensor judged(const Tensor& scores, const Allowances& allowances) const
    {
        Tensor penalties = m_bans + (allowances.isLastWord * m_dangles * rulePenalty);
        if (!m_options.samplingSeed) {
            penalties = penalties + (brokenRules().view(scores.sizes()) * rulePenalty);
        }
        const Tensor isOpen =
            allowances.only.lt(0).logical_and(allowances.mayEnd.logical_or(m_ids.ne(Vocabulary::boundary)));
        return (scores - (penalties * allowances.isJudged))
            .masked_fill_(isOpen.logical_or(m_ids.eq(allowances.only)).logical_not(), impossible);
    }

    static Tensor drawn(const Tensor& scores, const Tensor& share)
    {
        const Tensor cumulative = (scores - scores.amax(2, true)).exp().cumsum(2, at::kDouble);
        return cumulative.slice(2, 0, -1).le(share * cumulative.slice(2, -1)).sum(2, true);
    }

    const SearchOptions& m_options;
    int64_t m_requests;
    int64_t m_width;
    Tensor m_ids;
    Tensor m_parents;
    Tensor m_firstRows;
    Tensor m_words; ///< [rows, 1 + length], from the opening boundary on.
    Tensor m_scores;
    Tensor m_dangles;
    Tensor m_bans;
};

/// Adds to a beam's tree one step of its rows, which begin at `firstRow`. `nodes` holds each row's node.
void follow(Beam& beam, const double* step, int64_t firstRow, std::span<int> nodes)
{
    std::vector<BeamNode> extensions;
    for (size_t row = 0; row < nodes.size() && step[2] > impossible && !beam.live().empty(); ++row, step += 4) {
        const auto parent = static_cast<int64_t>(step[0]);
        extensions.push_back(
            {nodes[parent], static_cast<WordId>(step[1]), step[2], static_cast<float>(step[3]), firstRow + parent});
    }
    std::iota(nodes.begin(), nodes.end(), static_cast<int>(beam.result().tree.size()));
    beam.extend(std::move(extensions));
}

} // namespace

std::vector<SearchResult> searchOnDevice(const DeviceStepFunction& step, at::Device device,
                                         const Vocabulary& vocabulary, const std::vector<SearchRequest>& requests,
                                         const SearchOptions& options)
{
    const size_t width = options.width();
    std::vector<Beam> beams = beamsOf(requests, options);
    DeviceBeams hypotheses(device, vocabulary, requests, options);
    std::vector<int> nodes(beams.size() * width);
    for (size_t length = 0; !options.stop.stop_requested();) {
        if (auto results = resultsOf(beams)) {
            return std::move(*results);
        }
        std::vector<Tensor> steps;
        while (steps.size() < wordsPerLook) {
            steps.push_back(hypotheses.advance(step, {beams, length++, device}));
        }
        const std::vector<double> seen = toVector<double>(at::stack(steps));
        for (size_t place = 0; place < wordsPerLook * beams.size(); ++place) {
            const size_t firstRow = place % beams.size() * width;
            follow(beams[place % beams.size()], &seen[4 * place * width], static_cast<int64_t>(firstRow),
                   std::span(nodes).subspan(firstRow, width));
        }
    }
    throw Cancelled();
}

} // namespace cnm
