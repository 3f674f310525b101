#pragma once

#include <optional>
#include <string>

namespace cnm::inline base {

/// Reads numbers as spreadsheets write them: 1200.25, 1,200.25, 1.200,25, 1 200,25 or 1'200.25.
class SpreadsheetNumbers {
public:
    /// Show it every number of the table first. They tell whether 1,200 has a decimal comma, as it does where none
    /// tells.
    void notice(const std::string& cell);

    /// Nothing unless it is a finite number.
    [[nodiscard]] std::optional<double> read(const std::string& cell) const;

private:
    std::string m_decimalMarks; ///< That were seen beyond doubt.
};

} // namespace cnm::inline base
