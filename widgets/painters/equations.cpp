#include "widgets/painters/equations.h"

#include "text/tag_modules.h"
#include "widgets/painters/theme.h"

#include <QRegularExpression>

#include <cmath>

namespace cnm::inline widgets_painters {
namespace {

constexpr size_t shownTerms = 3;

/// "v_O" and "v_{the dog}" get subscripts.
QString formula(const QString& text, int number = 0)
{
    QString html = text.toHtmlEscaped();
    html.replace(QRegularExpression(R"(_\{([^}]*)\}|_(\w))"), R"(<sub>\1\2</sub>)");
    return "<p style='margin:3px 0 3px 8px; font-family:serif; font-size:large'>" + html +
           (number > 0 ? QString(" <small>&nbsp;(Eq.&nbsp;%1)</small>").arg(number) : "") + "</p>";
}

QString prose(const QString& text)
{
    return "<p style='margin:4px 0 2px 0'>" + text.toHtmlEscaped() + "</p>";
}

QString number(double value)
{
    return QString::number(value, 'f', 2);
}

QString weighedSum(const Trace& trace, const RegionWeights& weights)
{
    const std::vector<int> order = largestFirst(weights);
    QStringList terms;
    for (size_t place = 0; place < std::min(order.size(), shownTerms); ++place) {
        terms << number(weights[order[place]]) + " v_{" + regionName(trace, order[place]) + "}";
    }
    return terms.join(" + ") + (order.size() > shownTerms ? " + …" : "");
}

QString subscripted(const QString& symbol, Module module)
{
    return symbol + "_{" + qText(moduleSymbol(module)) + "}";
}

QString weightLine(const TraceFrame& frame, Module module)
{
    const auto& weights = frame.layerAt(frame.word).modules;
    return weights.contains(module) ? formula(subscripted("w", module) + " = " + number(weights.at(module))) : "";
}

QString ofVisualModule(const TraceFrame& frame, Module module)
{
    const AttentionTrace& detail = frame.layerAt(frame.word).attentionOf(module);
    if (detail.weights.empty() && module < Module::Function) {
        return prose(tr("This model has no %1 module.").arg(moduleTitle(module)));
    }
    QString text = prose(tr("It chooses where to look, and sums up what it sees there."));
    if (module == Module::Relation) {
        text += formula("head_i = softmax(Q_i K_iᵀ / √d) V_i", 4) + formula("V_R = LeakyReLU(MLP(heads))", 3);
    } else if (module < Module::Relation) {
        text += formula(subscripted("V", module) + " = LeakyReLU(FC(regions))", static_cast<int>(module) + 1);
    }
    if (!detail.weights.empty()) {
        text += formula(subscripted("v", module) + " = Att(" + subscripted("V", module) + ", h)", 7) +
                formula("= " + weighedSum(*frame.trace, detail.weights));
    }
    if (detail.sentinel) {
        text += formula("+ " + number(*detail.sentinel) + " sentinel");
    } else if (detail.gate) {
        text += prose(tr("Its gate then lets %1 through.").arg(percent(*detail.gate)));
    }
    return text + weightLine(frame, module);
}

QString ofController(const TraceFrame& frame)
{
    const auto& weights = frame.layerAt(frame.word).modules;
    if (weights.empty()) {
        return prose(tr("This model has no controller."));
    }
    QStringList inputs;
    QStringList terms;
    for (const auto& [module, weight] : weights) {
        inputs << (module == Module::Function ? "c" : subscripted("v", module));
        terms << number(weight) + " " + subscripted("v", module);
    }
    QString text = prose(tr("It reads what each module found, and shares a weight of 1 among them.")) +
                   formula("w = softmax(LSTM(" + inputs.join(", ") + "))", 8) +
                   formula("v = [" + terms.join(", ") + "]");
    // A trace does not say which words a further module was taught to take.
    const bool hasPaperModules = std::ranges::equal(frame.modules(), paperModules);
    if (const Word& word = frame.wordAt(frame.word); hasPaperModules && !word.tag.empty()) {
        const Module expected = moduleForTag(word.tag);
        const double loss = -std::log(std::max(weights.at(expected), 1e-9F));
        text += prose(tr("As %1, “%2” is %3's, so training would charge")
                          .arg(partOfSpeechName(word.tag), qText(word.text), moduleTitle(expected))) +
                formula("L_{lin} = −log " + subscripted("w", expected) + " = " + number(loss + 0), 9);
    }
    return text;
}

QString ofAccount(const Word& word, const Account& account)
{
    return prose(tr("Each word's score is what the earlier words suggest, plus what each region adds.")) +
           formula(tr("score(%1) = %2_{habit} + %3_{regions} = %4")
                       .arg(qText(word.text), number(account.habit), number(account.score() - account.habit),
                            number(account.score()))) +
           formula("P = softmax(score)");
}

QString ofWord(const TraceFrame& frame)
{
    double sum = 0;
    for (int word = 0; word <= frame.word; ++word) {
        sum += std::log(std::max(frame.wordAt(word).probability, 1e-30F));
    }
    const Word& word = frame.wordAt(frame.word);
    return (word.account ? ofAccount(word, *word.account)
                         : prose(tr("The decoder turns what it was given into a probability for every word.")) +
                               formula("P = softmax(FC(LSTM(v, h)))")) +
           formula("P(" + qText(word.text) + ") = " + number(word.probability)) +
           prose(tr("The search ranks whole captions. So far")) + formula("Σ log P = " + number(sum));
}

} // namespace

QString partTitle(DiagramPart part)
{
    if (const auto* module = std::get_if<Module>(&part)) {
        return *module == Module::Grid ? tr("Attention") : moduleTitle(*module);
    }
    return part == DiagramPart(DecoderPart::Controller) ? tr("The controller") : tr("The word");
}

QString equationsOf(const TraceFrame& frame, DiagramPart part)
{
    if (!frame.trace) {
        return {};
    }
    if (part == DiagramPart(Module::Function)) {
        return prose(tr("It reads c, the decoder's memory of the sentence so far, and no region.")) +
               formula("v_F = LeakyReLU(FC(c))", 6) + weightLine(frame, Module::Function);
    }
    if (const auto* module = std::get_if<Module>(&part)) {
        return ofVisualModule(frame, *module);
    }
    return part == DiagramPart(DecoderPart::Controller) ? ofController(frame) : ofWord(frame);
}

} // namespace cnm::inline widgets_painters
