#include "trace/beam_tree.h"

#include <algorithm>
#include <utility>

namespace cnm::inline trace {

std::vector<int> BeamTree::pathTo(int node) const
{
    std::vector<int> path;
    for (; node >= 0; node = nodes.at(static_cast<size_t>(node)).parent) {
        path.push_back(node);
    }
    std::ranges::reverse(path);
    return path;
}

std::vector<std::string> BeamTree::wordsTo(int node) const
{
    std::vector<std::string> words;
    for (const int step : pathTo(node)) {
        if (!isEnding(step)) {
            words.push_back(nodes[step].text);
        }
    }
    return words;
}

std::vector<int> BeamTree::endings() const
{
    std::vector<int> found;
    for (int node = 0; std::cmp_less(node, nodes.size()); ++node) {
        if (isEnding(node)) {
            found.push_back(node);
        }
    }
    std::ranges::stable_sort(found, std::greater(), [this](int node) { return nodes[node].score; });
    return found;
}

} // namespace cnm::inline trace
