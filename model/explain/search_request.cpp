#include "explain/search_request.h"

#include "text/name_list.h"

namespace cnm::inline explain {

Words prefixOf(const Edits& edits, const PhotoVocabulary& vocabulary)
{
    return edits.layout.empty() && edits.editedWords().empty() ? vocabulary.grouped(edits.prefix) : edits.prefix;
}

SearchRequest requestOf(const CaptionTask& task, const NamesOnOffer& names, const Vocabulary& known, double nameBonus)
{
    const Edits& edits = task.edits;
    const PhotoVocabulary& vocabulary = names.vocabulary;
    SearchRequest request{vocabulary.ids(prefixOf(edits, vocabulary))};
    if (const size_t length = edits.isExact ? request.forced.size() : edits.layout.size(); length > 0) {
        request.exactLength = length;
    }
    for (const std::string& word : edits.banned) {
        std::ranges::copy(vocabulary.idsContaining(word), std::back_inserter(request.banned));
    }
    std::set<WordId> required;
    for (const std::string& entry : edits.required) {
        // A model without slots can only be made to use each word of a name.
        std::ranges::copy(vocabulary.ids(names.slots.empty() ? tokenise(entry) : Words{entry}),
                          std::inserter(required, required.end()));
    }
    request.required.assign(required.begin(), required.end());
    std::erase_if(request.banned, [&](WordId word) { return required.contains(word); }); // A banned name's plural.
    // The user may have chosen a name in place of the best one, which a bonus would then push in beside it.
    if (std::ranges::any_of(required, [&](WordId word) { return vocabulary.isName(word); })) {
        return request;
    }
    // A bonus is paid at once, so the user's name for one thing would open every sentence. Required, it finds its
    // place.
    if (required.empty() && !request.exactLength && !edits.described && !names.slots.empty()) {
        const auto surest = std::ranges::max_element(names.slots, {}, &NameSlot::worth);
        const WordId name = known.size() + ((surest - names.slots.begin()) * PhotoVocabulary::formsOfName);
        const std::string label = names.labelOfOwn(name, task.photo.regions);
        if (!label.empty() && std::ranges::count(task.photo.regions, label, &Region::label) == 1 &&
            std::ranges::count(request.banned, name) == 0) {
            request.required = {name};
            return request;
        }
    }
    for (WordId name = known.size(); name < vocabulary.size(); ++name) {
        if (const double bonus = nameBonus * names.slots[vocabulary.slotOf(name)].worth; bonus > 0) {
            request.bonuses[name] = static_cast<float>(bonus);
        }
    }
    return request;
}

void beginWithSubject(const std::string& subject, const Edits& edits, const PhotoVocabulary& vocabulary,
                      SearchRequest& request)
{
    if (subject.empty() || !edits.prefix.empty() || !edits.layout.empty() || !edits.editedWords().empty()) {
        return;
    }
    // "The" also suits a plural, a proper name and what cannot be counted.
    const std::vector<WordId> opening = vocabulary.ids({"the", subject});
    if (std::ranges::find_first_of(opening, request.banned) == opening.end() &&
        std::ranges::count(opening, Vocabulary::unknown) == 0) {
        request.forced = opening;
        request.bonuses.clear();
    }
}

void requireWritable(const Edits& edits, const Model& model)
{
    for (const std::string& entry : edits.required) {
        const Words words = tokenise(entry);
        if (words.empty() || words.size() > maxWordsInName) {
            throw Error(c10::str("what is required must have from 1 to ", maxWordsInName, " words"));
        }
        for (const std::string& word : words) {
            if (edits.banned.contains(word)) {
                throw Error("\"" + word + "\" cannot be both required and banned");
            }
            if (model.settings.architecture.nameSlots == 0 && model.vocabulary.id(word) == Vocabulary::unknown) {
                throw Error(model.settings.name + " does not know the word \"" + word + "\", so it cannot write it");
            }
        }
    }
    if (!edits.layout.empty() && edits.layout.size() < edits.required.size()) {
        throw Error("the layout is too short for the required words");
    }
}

} // namespace cnm::inline explain
