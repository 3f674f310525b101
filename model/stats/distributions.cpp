#include "stats/distributions.h"

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <algorithm>

namespace cnm::inline stats {
namespace {

namespace policies = boost::math::policies;

/// As in plain arithmetic, what is undefined gives NaN, and does not throw.
using Plain = policies::policy<policies::domain_error<policies::ignore_error>,
                               policies::overflow_error<policies::ignore_error>, policies::promote_double<false>>;

} // namespace

double fTestPValue(double ratio, double numeratorDegrees, double denominatorDegrees)
{
    const boost::math::fisher_f_distribution<double, Plain> f(numeratorDegrees, denominatorDegrees);
    return std::isinf(ratio) ? 0 : cdf(complement(f, ratio));
}

double criticalT(double degrees, double level)
{
    const boost::math::students_t_distribution<double, Plain> t(degrees);
    return degrees > 0 ? quantile(complement(t, level / 2)) : INFINITY;
}

double signTestPValue(int hits, int count)
{
    const boost::math::binomial_distribution<double, Plain> tosses(count, 0.5);
    return std::min(1.0, 2 * cdf(tosses, std::min(hits, count - hits)));
}

Interval wilsonInterval(double rate, double count, double quantile)
{
    const double square = quantile * quantile;
    const double centre = rate + (square / (2 * count));
    const double spread = quantile * std::sqrt((rate * (1 - rate) / count) + (square / (4 * count * count)));
    const double scale = 1 + (square / count);
    return {std::clamp((centre - spread) / scale, 0.0, rate), std::clamp((centre + spread) / scale, rate, 1.0)};
}

} // namespace cnm::inline stats
