#include "base/json/json.h"
#include "study/report/report.h"

namespace cnm::inline study {
namespace {

void put(Json& json, const std::string& key, const Estimate& estimate)
{
    json[key] = estimate.value;
    json[key + "_interval"] = {estimate.interval.low, estimate.interval.high};
}

Json pairToJson(const PairResult& pair)
{
    Json json{{"system_a", pair.one}, {"system_b", pair.other}, {"votes", pair.votes()},      {"wins", pair.wins},
              {"ties", pair.ties},    {"losses", pair.losses},  {"identical", pair.identical}};
    put(json, "win_rate", pair.winRate);
    put(json, "tie_rate", pair.tieRate);
    put(json, "loss_rate", pair.lossRate);
    put(json, "lead", pair.margin);
    json.update(
        {{"standard_error", orNull(pair.margin.standardError)}, {"p", pair.margin.p}, {"p_holm", pair.adjustedP}});
    return json;
}

Json criterionToJson(const CriterionResult& criterion)
{
    const RaterAgreement& agreement = criterion.agreement;
    Json json{{"pairs", Json::array()}, {"ranking", Json::array()}};
    std::ranges::transform(criterion.pairs, std::back_inserter(json["pairs"]), pairToJson);
    for (const auto& [system, strength] : criterion.ranking) {
        json["ranking"].push_back({{"system", system}});
        put(json["ranking"].back(), "strength", strength);
    }
    json.update({{"alpha", orNull(agreement.nominal)},
                 {"alpha_ordinal", orNull(agreement.ordinal)},
                 {"alpha_items", agreement.items}});
    if (!agreement.nominal) {
        json["alpha_note"] = "agreement undefined: " + agreement.whyUndefined;
    }
    if (!criterion.rankingNote.empty()) {
        json["ranking_note"] = criterion.rankingNote;
    }
    if (criterion.ciderAgreement) {
        put(json, "cider_agreement", *criterion.ciderAgreement);
        json["cider_votes"] = criterion.ciderVotes;
    }
    return json;
}

Json raterToJson(const RaterResult& rater)
{
    return {{"rater", rater.name},
            {"votes", rater.votes},
            {"left", rater.lefts},
            {"right", rater.rights},
            {"side_p", rater.sideP},
            {"median_seconds", orNull(rater.medianSeconds)},
            {"checks", rater.conduct.checks},
            {"failed_checks", rater.conduct.failedChecks},
            {"skipped", rater.conduct.skipped},
            {"excluded", rater.conduct.isExcluded}};
}

} // namespace

Json studyReportToJson(const StudyReport& report)
{
    Json json{{"title", report.title},        {"simulated", report.isSimulated},
              {"votes", report.votes},        {"images", report.images},
              {"criteria", Json::object()},   {"raters", Json::array()},
              {"methods", methodsOf(report)}, {"notes", report.notes}};
    for (const CriterionResult& criterion : report.criteria) {
        json["criteria"][criterion.name] = criterionToJson(criterion);
    }
    std::ranges::transform(report.raters, std::back_inserter(json["raters"]), raterToJson);
    return json;
}

} // namespace cnm::inline study
