#pragma once

#include "explain/captioning.h"
#include "metrics/captions/cider.h"
#include "train/batches/training_set.h"

namespace cnm::inline train {

/// What the self-critical stage pays for a caption: its CIDEr-D, and for being right about the photo as the references,
/// the true boxes and SigLIP's match of the names judge it.
class Reward {
public:
    /// All three must outlive it.
    Reward(const TrainingSet& set, const SelfCriticalSettings& settings, const Tagger& tagger);

    [[nodiscard]] bool isDefined() const { return m_cider.isDefined(); }
    /// One reference makes a noisy reward, so such images are used only where the data has no others.
    [[nodiscard]] bool suits(const TrainingImage& image) const { return !m_hasSeveral || image.captions.size() > 1; }

    [[nodiscard]] std::vector<double> of(const WrittenCaptions& written, const TrainingImage& image) const;

private:
    [[nodiscard]] std::vector<Words> referencesOf(const TrainingImage& image) const;
    [[nodiscard]] CiderD ciderOfSet() const;
    [[nodiscard]] double forTruth(const Words& caption, const std::vector<Words>& references,
                                  const TrainingImage& image, const Words& vouched) const;

    const TrainingSet& m_set;
    const SelfCriticalSettings& m_settings;
    const Tagger& m_tagger;
    bool m_hasSeveral;
    CiderD m_cider;
};

} // namespace cnm::inline train
