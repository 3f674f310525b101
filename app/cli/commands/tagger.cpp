#include "cli/commands/commands.h"

#include "base/resources.h"
#include "text/tagger.h"

#include <iomanip>
#include <iostream>

namespace cnm::cli {

Command taggerCommand(CLI::App& program)
{
    struct Arguments {
        std::vector<std::string> training;
        std::string output;
        std::string test;
        int epochs = 6;
        bool overwrites = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& parser = *program.add_subcommand("tagger", "Train a part-of-speech tagger, or test the shipped one");
    auto* output = parser.add_option("-o,--output", arguments->output, "Where to save the trained tagger");
    output->needs(parser.add_option("--train", arguments->training, "Files of word_TAG sentences")->needs(output));
    parser.add_option("--test", arguments->test, "A file of word_TAG sentences to measure accuracy on");
    parser.add_option("--epochs", arguments->epochs, "Passes over the text")
        ->check(CLI::Range(1, 100))
        ->capture_default_str();
    addOverwriteOption(parser, arguments->overwrites);
    parser.require_option();

    const auto run = [arguments](const Monitor& /*monitor*/) {
        const auto saved = outputIfNamed(arguments->output, "tagger", arguments->overwrites);
        std::vector<TaggedSentence> sentences;
        for (const std::string& file : arguments->training) {
            std::ranges::move(readTaggedText(file), std::back_inserter(sentences));
        }
        const Tagger tagger =
            sentences.empty() ? Tagger::load(shippedTagger()) : Tagger::train(sentences, arguments->epochs);
        if (saved && !sentences.empty()) {
            saved->save([&](const Path& file) { tagger.save(file); });
        }
        if (!arguments->test.empty()) {
            const double accuracy = tagger.accuracy(readTaggedText(arguments->test));
            std::cout << std::fixed << std::setprecision(2) << 100 * accuracy << "% of words get their tag\n";
        }
        return Done;
    };
    return {&parser, run};
}

} // namespace cnm::cli
