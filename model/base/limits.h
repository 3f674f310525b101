#pragma once

#include <array>
#include <cstdint>
#include <string>

/// The most that the program takes of each input. A test holds docs/limits.md to this.
namespace cnm::inline base::limits {

struct Limit {
    uint64_t most;
    const char* unit;
    const char* what;

    constexpr operator uint64_t() const { return most; }

    /// Such as "2,000,000 votes" or "64 MiB".
    [[nodiscard]] std::string text() const;

    /// Such as "it is past the limit of 100 systems".
    [[nodiscard]] std::string passed() const { return "it is past the limit of " + text(); }
};

inline constexpr uint64_t mebibyte = 1 << 20;
inline constexpr uint64_t gibibyte = 1 << 30;

inline constexpr Limit photoMegapixels{250, "megapixels", "A photo"};
inline constexpr Limit photoBytes{2 * gibibyte, "bytes", "A photo's file"};
inline constexpr Limit captionBytes{10'000, "bytes", "One caption"};
inline constexpr Limit captionFileBytes{mebibyte, "bytes", "A caption file beside a photo"};
inline constexpr Limit xmpBytes{16 * mebibyte, "bytes", "An XMP file"};
inline constexpr Limit jsonBytes{2 * gibibyte, "bytes", "A JSON or JSON Lines file"};
inline constexpr Limit jsonDepth{64, "levels", "The nesting of JSON"};
inline constexpr Limit tableBytes{gibibyte, "bytes", "A table, such as a CSV file"};
inline constexpr Limit tableRows{5'000'000, "rows", "The length of a table"};
inline constexpr Limit tableColumns{16'384, "columns", "The width of a table"};
inline constexpr Limit tableCells{50'000'000, "cells", "A table in all"};
inline constexpr Limit traceBytes{64 * mebibyte, "bytes", "A trace, or a line of JSON Lines"};
inline constexpr Limit traceWords{500, "words", "A trace's caption"};
inline constexpr Limit traceRegions{1'000, "regions", "A trace's photo"};
inline constexpr Limit traceModules{16, "modules", "A trace's model"};
inline constexpr Limit traceListBytes{gibibyte, "bytes", "One file of traces for cnm patterns"};
inline constexpr Limit editedWords{40, "words", "A prefix or a layout"};
inline constexpr Limit drawnRegions{16, "regions", "The regions that you draw on a photo"};
inline constexpr Limit requiredWords{3, "words", "The words that you require in a caption"};
inline constexpr Limit ownNames{1'000, "names", "Your own names"};
inline constexpr Limit wordsInName{8, "words", "One name"};
inline constexpr Limit nameListBytes{mebibyte, "bytes", "A file of names"};
inline constexpr Limit reviewPagePhotos{2'000, "photos", "A web page of captions"};
inline constexpr Limit lessonBytes{mebibyte, "bytes", "A lesson written as text"};
inline constexpr Limit savedLessonBytes{256 * mebibyte, "bytes", "A lesson saved with its photos"};
inline constexpr Limit lessonSteps{200, "steps", "The length of a lesson"};
inline constexpr Limit arrayBytes{256 * mebibyte, "bytes", "An imported NumPy array"};
inline constexpr Limit featureLineBytes{32 * mebibyte, "bytes", "A line of imported features"};
inline constexpr Limit importedRegions{256, "regions", "An imported image"};
inline constexpr Limit gridRows{100'000, "rows", "A table of a grid"};
inline constexpr Limit gridNames{100, "names", "A grid's backbones, and its attention types"};
inline constexpr Limit studySystems{20, "systems", "The systems of a new study"};
inline constexpr Limit studyRaters{1'000, "raters", "The raters of a new study"};
inline constexpr Limit studyItems{250'000, "items", "The items of all its raters together"};
inline constexpr Limit answersBytes{16 * mebibyte, "bytes", "A rater's file of answers"};
inline constexpr Limit votes{2'000'000, "votes", "A table of votes"};
inline constexpr Limit votedSystems{100, "systems", "The systems in a table of votes"};
inline constexpr Limit votedCriteria{100, "criteria", "The criteria in a table of votes"};

inline constexpr std::array all{
    photoMegapixels, photoBytes,       captionBytes, captionFileBytes, xmpBytes,      jsonBytes,  jsonDepth,
    tableBytes,      tableRows,        tableColumns, tableCells,       traceBytes,    traceWords, traceRegions,
    traceModules,    traceListBytes,   editedWords,  drawnRegions,     requiredWords, ownNames,   wordsInName,
    nameListBytes,   reviewPagePhotos, lessonBytes,  savedLessonBytes, lessonSteps,   arrayBytes, featureLineBytes,
    importedRegions, gridRows,         gridNames,    studySystems,     studyRaters,   studyItems, answersBytes,
    votes,           votedSystems,     votedCriteria};

} // namespace cnm::inline base::limits
