#include "text/object_classes.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_map>

namespace cnm::inline text {
namespace {

struct ObjectClass {
    int64_t id;
    std::string_view name;
    std::string_view otherNames; ///< Separated by commas. Regular plurals are implied.
};

constexpr auto classes = std::to_array<ObjectClass>({
    {1, "person",
     "people,man,men,woman,women,boy,girl,child,children,kid,baby,babies,toddler,guy,lady,ladies,player,"
     "skier,snowboarder,surfer,skateboarder,rider,batter,catcher,umpire,chef,officer,worker"},
    {2, "bicycle", "bike"},
    {3, "car", "taxi,suv"},
    {4, "motorcycle", "motorbike,scooter,moped,dirt bike,motor bike"},
    {5, "airplane", "plane,jet,jetliner,airliner,aircraft"},
    {6, "bus", "busses"},
    {7, "train", "locomotive,tram,train car"},
    {8, "truck", "pickup,firetruck"},
    {9, "boat", "ship,sailboat,canoe,kayak,ferry"},
    {10, "traffic light", "stoplight,stop light,traffic signal"},
    {11, "fire hydrant", "hydrant"},
    {13, "stop sign", ""},
    {14, "parking meter", "meter"},
    {15, "bench", ""},
    {16, "bird", "duck,goose,geese,seagull,pigeon,parrot,owl,swan"},
    {17, "cat", "kitten,kitty"},
    {18, "dog", "puppy,puppies"},
    {19, "horse", "pony,ponies,foal"},
    {20, "sheep", "lamb,ram"},
    {21, "cow", "cattle,bull,calf,calves"},
    {22, "elephant", ""},
    {23, "bear", ""},
    {24, "zebra", ""},
    {25, "giraffe", ""},
    {27, "backpack", ""},
    {28, "umbrella", "parasol"},
    {31, "handbag", "purse"},
    {32, "tie", "necktie"},
    {33, "suitcase", "luggage"},
    {34, "frisbee", ""},
    {35, "skis", ""},
    {36, "snowboard", ""},
    {37, "sports ball", "ball"},
    {38, "kite", ""},
    {39, "baseball bat", "bat"},
    {40, "baseball glove", "glove,mitt"},
    {41, "skateboard", "skate board"},
    {42, "surfboard", "surf board"},
    {43, "tennis racket", "racket,racquet"},
    {44, "bottle", ""},
    {46, "wine glass", ""},
    {47, "cup", "mug"},
    {48, "fork", ""},
    {49, "knife", "knives"},
    {50, "spoon", ""},
    {51, "bowl", ""},
    {52, "banana", ""},
    {53, "apple", ""},
    {54, "sandwich", "burger,hamburger"},
    {55, "orange", ""},
    {56, "broccoli", ""},
    {57, "carrot", ""},
    {58, "hot dog", "hotdog"},
    {59, "pizza", ""},
    {60, "donut", "doughnut"},
    {61, "cake", "cupcake"},
    {62, "chair", ""},
    {63, "couch", "sofa"},
    {64, "potted plant", "plant"},
    {65, "bed", ""},
    {67, "dining table", "table"},
    {70, "toilet", "toilet bowl"},
    {72, "tv", "television,monitor"},
    {73, "laptop", "laptop computer"},
    {74, "mouse", ""},
    {75, "remote", "remote control,controller"},
    {76, "keyboard", ""},
    {77, "cell phone", "phone,cellphone,smartphone"},
    {78, "microwave", "microwave oven"},
    {79, "oven", "stove"},
    {80, "toaster", ""},
    {81, "sink", ""},
    {82, "refrigerator", "fridge"},
    {84, "book", ""},
    {85, "clock", ""},
    {86, "vase", ""},
    {87, "scissors", ""},
    {88, "teddy bear", "stuffed bear,stuffed animal"},
    {89, "hair drier", "hair dryer"},
    {90, "toothbrush", "tooth brush"},
});

std::unordered_map<std::string, int64_t> classByPhrase()
{
    std::unordered_map<std::string, int64_t> phrases;
    const auto add = [&](const std::string& phrase, int64_t id) {
        const bool hisses = phrase.ends_with("s") || phrase.ends_with("ch") || phrase.ends_with("sh");
        phrases.emplace(phrase, id);
        phrases.emplace(phrase + (hisses ? "es" : "s"), id);
    };
    for (const ObjectClass& objectClass : classes) {
        add(std::string(objectClass.name), objectClass.id);
        for (const auto& name : std::views::split(objectClass.otherNames, ',')) {
            add({name.begin(), name.end()}, objectClass.id);
        }
    }
    return phrases;
}

} // namespace

std::string_view objectClassName(int64_t id)
{
    const auto* found = std::ranges::find(classes, id, &ObjectClass::id);
    return found == classes.end() ? std::string_view() : found->name;
}

int64_t objectClassId(std::string_view name)
{
    const auto* found = std::ranges::find(classes, name, &ObjectClass::name);
    return found == classes.end() ? 0 : found->id;
}

std::vector<std::string> wordsForClass(int64_t id)
{
    std::vector<std::string> words;
    for (const auto& [phrase, named] : classByPhrase()) {
        if (named == id && phrase.find(' ') == std::string::npos) {
            words.push_back(phrase);
        }
    }
    return words;
}

std::vector<int64_t> classesNamedBy(const std::vector<std::string>& words)
{
    static const auto phrases = classByPhrase();
    std::vector<int64_t> named(words.size());
    for (size_t index = 0; index < words.size(); ++index) {
        const auto pair = index > 0 ? phrases.find(words[index - 1] + " " + words[index]) : phrases.end();
        if (pair != phrases.end()) {
            named[index - 1] = named[index] = pair->second;
        } else if (const auto single = phrases.find(words[index]); single != phrases.end()) {
            named[index] = single->second;
        } else if (const size_t space = words[index].rfind(' '); space != std::string::npos) {
            const auto head = phrases.find(words[index].substr(space + 1));
            named[index] = head == phrases.end() ? 0 : head->second;
        }
    }
    return named;
}

} // namespace cnm::inline text
