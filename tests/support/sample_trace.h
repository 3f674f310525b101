#pragma once

#include "trace/trace.h"

namespace cnm::testing {

inline ModuleWeights paperWeights(float object, float attribute, float relation, float function)
{
    return {{Module::Object, object},
            {Module::Attribute, attribute},
            {Module::Relation, relation},
            {Module::Function, function}};
}

/// "a dog on grass" on a 200 x 100 photo, with two layers and two heads. Its regions are the whole picture, a dog on
/// the left, a larger bench on the right, and a background below.
inline Trace sampleTrace()
{
    const RegionWeights even{0.25F, 0.25F, 0.25F, 0.25F};
    const RegionWeights onDog{0.1F, 0.8F, 0.05F, 0.05F};
    const RegionWeights onGrass{0.1F, 0.1F, 0.1F, 0.7F};
    const auto attending = [&](const RegionWeights& weights) {
        return std::map<Module, AttentionTrace>{
            {Module::Object, {weights}}, {Module::Attribute, {even}}, {Module::Relation, {weights}}};
    };
    const auto word = [&](const char* text, const char* tag, const ModuleWeights& modules,
                          const RegionWeights& attention) {
        return Word{text,
                    0.5F,
                    {{"cat", 0.25F}},
                    {{paperWeights(0.1F, 0.7F, 0.1F, 0.1F), attending(even)}, {modules, attending(attention)}},
                    tag};
    };
    return {.image = "dog.jpg",
            .width = 200,
            .height = 100,
            .model = {"sample", "dinov2_small", "spatial"},
            .regions = {{{0, 0, 200, 100}, "", 1, RegionKind::Whole},
                        {{10, 10, 60, 50}, "dog", 0.9F},
                        {{110, 10, 80, 50}, "bench", 0.8F},
                        {{0, 70, 200, 30}, "", 1, RegionKind::Background}},
            .relations = {RelationMatrix(4, even), RelationMatrix(4, onGrass)},
            .words = {word("a", "DT", paperWeights(0.02F, 0.01F, 0.01F, 0.96F), onDog),
                      word("dog", "NN", paperWeights(0.9F, 0.1F, 0, 0), onDog),
                      word("on", "IN", paperWeights(0, 0, 0.8F, 0.2F), onDog),
                      word("grass", "NN", paperWeights(0.6F, 0.3F, 0, 0.1F), onGrass)}};
}

} // namespace cnm::testing
