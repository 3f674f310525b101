#pragma once

#include "captioner/attention/network.h"
#include "captioner/dictionary.h"
#include "vision/regions/region_batch.h"

namespace cnm::inline captioner {

/// What a decoder is told at each word. A row is one caption in the making, and modules are in moduleOrder().
struct StepContext {
    Tensor photoOfRow; ///< [rows]
    Tensor unmuted;    ///< [rows, modules]: 1, or 0 for a muted module.
    Tensor imposed;    ///< [rows, modules]: weights that replace the controller's, or zeros to leave it free.

    /// These two are undefined unless an edit needs them.
    Tensor free;    ///< [rows, modules]: 0 for a module whose weight is set, so that the controller gives it no more.
    Tensor pointed; ///< See AttentionInput.
};

struct LayerStep {
    AttentionOutput attended;
    Tensor moduleLogits;  ///< [rows, modules]: the controller's own choice. Undefined without one, like the next.
    Tensor moduleWeights; ///< [rows, modules]: what was used, after edits.
    Tensor output;        ///< [rows, hiddenWidth]. The last layer's chooses the word, or is a reader's habit.
};

using RowTransform = std::function<Tensor(const Tensor&)>;

/// A decoder at work on some captions.
class DecoderRun {
public:
    virtual ~DecoderRun() = default;

    /// `word` is [rows, hiddenWidth]: the vector of each row's previous word. Returns a step for each layer.
    virtual std::vector<LayerStep> step(const Tensor& word, const StepContext& context, const Dropout& dropout) = 0;

    /// Replaces each tensor that is by row, to reorder or drop rows.
    virtual void transformRows(const RowTransform& transform) = 0;
};

struct DecoderSetup {
    Parameters& parameters;
    const Architecture& architecture;
    const std::string& attention;
    int64_t regionWidth;
};

struct DecoderInput {
    const RegionBatch& photos;
    const AttentionMemory& memory; ///< The visual modules' vectors, or without modules the regions themselves.
    const StepContext& context;
    const Dictionary& dictionary;
    const Dropout& dropout;
};

/// Starts a run, which must not outlive it.
using Decoder = std::function<std::unique_ptr<DecoderRun>(const DecoderInput&)>;
using DecoderFactory = Decoder(const DecoderSetup&);

struct DecoderType {
    std::string name; ///< As a recipe's "decoder" has it.
    DecoderFactory* make;

    /// For one without modules, what traces call its attention. Under "grid" it reads the backbone's grid of cells, and
    /// under any other name the detector's regions.
    std::string attendsTo;

    [[nodiscard]] bool readsGrid() const { return attendsTo == "grid"; }
};

/// The table of decoders.
std::vector<DecoderType>& decoderTypes();

/// Throws Error for a name that is not in the table.
const DecoderType& decoderTypeOf(const Architecture& architecture);

} // namespace cnm::inline captioner
